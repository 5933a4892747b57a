//! Sorts on the stack: on a microcontroller, and for a caller that finds a set's scratch slots taken.
//!
//! Waiting for those is no option. Their holder may be the code that an interrupt handler preempted, or a thread
//! that `fork` left behind.

use core::cmp::Ordering;
use core::mem::MaybeUninit;
use core::slice;

use super::slot::Slot;

/// How many numbers one pass places. Smaller machines have smaller stacks.
pub(super) const BATCH: usize = if usize::BITS == 64 { 128 } else { 16 };

/// Fills `slot(0..len)` with the numbers `0..len`, in the order that `compare` gives them, in `len / BATCH`
/// passes. Numbers that it does not tell apart stay ascending.
///
/// It stops early once `is_done`, which means that another caller has filled the slots.
#[inline]
pub(super) fn sort<'a>(
    len: usize,
    slot: impl Fn(usize) -> &'a Slot,
    compare: impl Fn(usize, usize) -> Ordering,
    is_done: impl Fn() -> bool,
) {
    // Clearing it would link a function that is larger than this one. Its last place takes what a full batch drops.
    let mut batch = [MaybeUninit::<usize>::uninit(); BATCH + 1];
    let batch = batch.as_mut_ptr().cast::<usize>();
    let (mut placed, mut floor) = (0, 0);
    while placed < len && !is_done() {
        // The first `held` numbers of the batch are the lowest so far that follow `floor`, in order.
        let mut held = 0;
        for number in 0..len {
            if placed == 0 || is_before(&compare, floor, number) {
                // SAFETY: the batch holds that many, and has room for one more.
                unsafe {
                    insert(batch, held, number, |other| {
                        is_before(&compare, number, other)
                    })
                };
                held += usize::from(held < BATCH);
            }
        }
        for place in 0..held {
            // SAFETY: it is below `held`.
            floor = unsafe { *batch.add(place) };
            slot(placed).set(floor);
            placed += 1;
        }
    }
}

/// The order of `compare`, and then that of the numbers.
#[inline(never)]
fn is_before(compare: &impl Fn(usize, usize) -> Ordering, one: usize, other: usize) -> bool {
    one != other
        && match compare(one, other) {
            Ordering::Equal => one < other,
            order => order.is_lt(),
        }
}

/// Puts `number` before those of `batch` that it `goes_before`.
///
/// # Safety
/// `batch` holds `held` numbers, and has room for one more.
#[inline]
unsafe fn insert(
    batch: *mut usize,
    held: usize,
    number: usize,
    goes_before: impl Fn(usize) -> bool,
) {
    // SAFETY: every place is at most `held`, and that one is only written.
    unsafe {
        let mut place = held;
        // Most numbers follow all of the batch, so the search starts at its end.
        while place != 0 && goes_before(*batch.add(place - 1)) {
            *batch.add(place) = *batch.add(place - 1);
            place -= 1;
            // A small batch is not worth the flash that bisecting takes.
            if BATCH > 16 {
                let first = slice::from_raw_parts(batch, place)
                    .partition_point(|&other| !goes_before(other));
                batch
                    .add(first)
                    .copy_to(batch.add(first + 1), place - first);
                place = first;
                break;
            }
        }
        *batch.add(place) = number;
    }
}
