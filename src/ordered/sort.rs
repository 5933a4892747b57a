//! A merge sort over numbers that lie scattered in slots.

use super::record::Slot;

/// Sorts the numbers in `slot(0..len)` by `precedes`, and leaves equal ones in their order.
///
/// Link order tends to be source order or its reverse, and both take linear comparisons here.
pub(super) fn sort<'a>(
    len: usize,
    slot: impl Fn(usize) -> &'a Slot,
    scratch: impl Fn(usize) -> &'a Slot,
    precedes: impl Fn(usize, usize) -> bool,
) {
    let mut run = 0;
    while run < len {
        let mut end = run + 1;
        while end < len && precedes(slot(end).get(), slot(end - 1).get()) {
            end += 1;
        }
        for (low, high) in (run..run.midpoint(end)).zip((run..end).rev()) {
            let number = slot(low).get();
            slot(low).set(slot(high).get());
            slot(high).set(number);
        }
        run = end;
    }

    let mut width = 1;
    while width < len {
        for start in (0..len - width).step_by(2 * width) {
            let middle = start + width;
            if !precedes(slot(middle).get(), slot(middle - 1).get()) {
                continue;
            }
            for position in start..middle {
                scratch(position).set(slot(position).get());
            }
            let end = len.min(middle + width);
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
        }
        width *= 2;
    }
}
