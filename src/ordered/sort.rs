//! A merge sort of record numbers. They lie in one slot of each record, so no slice holds them.

use super::record::Slot;

/// Fills `slot(0..len)` with the numbers `0..len`, in the order that `precedes` gives them.
/// Numbers that it does not tell apart stay ascending. `scratch(0..len)` is overwritten.
///
/// It takes n log n comparisons, and n for numbers that are in order already.
pub(super) fn sort<'a>(
    len: usize,
    slot: impl Fn(usize) -> &'a Slot,
    scratch: impl Fn(usize) -> &'a Slot,
    precedes: impl Fn(usize, usize) -> bool,
) {
    // Merges the sorted runs `start..middle` and `middle..end`.
    let merge = |start: usize, middle: usize, end: usize| {
        if !precedes(slot(middle).get(), slot(middle - 1).get()) {
            return;
        }
        // Only the left run needs a copy: the output never overtakes the unread part of the right one.
        for position in start..middle {
            scratch(position).set(slot(position).get());
        }
        let (mut left, mut right) = (start, middle);
        while left < middle {
            let output = slot(left + right - middle);
            if right < end && precedes(slot(right).get(), scratch(left).get()) {
                output.set(slot(right).get());
                right += 1;
            } else {
                output.set(scratch(left).get());
                left += 1;
            }
        }
    };

    for number in 0..len {
        slot(number).set(number);
    }
    let mut width = 1;
    while width < len {
        let mut start = 0;
        while start + width < len {
            let end = len.min(start + 2 * width);
            merge(start, start + width, end);
            start = end;
        }
        width *= 2;
    }
}
