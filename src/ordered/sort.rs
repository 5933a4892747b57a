//! A merge sort over numbers that lie scattered in slots.

use super::record::Slot;

/// Fills `slot(0..len)` with the numbers `0..len`, sorted by `precedes`.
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
        while end < len && precedes(end, end - 1) {
            end += 1;
        }
        for position in run..end {
            slot(position).set(run + end - 1 - position);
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
