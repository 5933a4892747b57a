//! Sorts on the stack, for a caller that finds a set's scratch slots taken.
//!
//! Waiting is no option. Their holder may be the code that an interrupt handler preempted, or a thread that
//! `fork` left behind.

use super::record::Slot;

/// How many numbers one pass places. Smaller machines have smaller stacks.
pub(super) const BATCH: usize = if usize::BITS == 64 { 128 } else { 16 };

/// Fills `slot` exactly as [`sort`](super::sort::sort) does, in `len / BATCH` passes over the numbers.
/// It stops early once `is_done`, which means that another caller has filled it.
#[cold]
pub(super) fn sort<'a>(
    len: usize,
    slot: &dyn Fn(usize) -> &'a Slot,
    precedes: &dyn Fn(usize, usize) -> bool,
    is_done: &dyn Fn() -> bool,
) {
    let (mut batch, mut placed, mut floor) = ([0; BATCH], 0, None);
    while placed < len && !is_done() {
        // The lowest numbers that follow `floor`, in order.
        let mut held = 0;
        for number in 0..len {
            let is_placed = match floor {
                None => false,
                Some(floor) if number < floor => !precedes(floor, number),
                Some(floor) => number == floor || precedes(number, floor),
            };
            if is_placed || (held == BATCH && !precedes(number, batch[BATCH - 1])) {
                continue;
            }
            // A full batch drops its last.
            held = held.min(BATCH - 1);
            let place = batch[..held].partition_point(|&other| !precedes(number, other));
            batch.copy_within(place..held, place + 1);
            batch[place] = number;
            held += 1;
        }
        for &number in &batch[..held] {
            slot(placed).set(number);
            (placed, floor) = (placed + 1, Some(number));
        }
    }
}
