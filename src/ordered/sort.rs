//! A merge sort of the numbers `0..len`. They form a linked list, which takes only one slot of each record.

use super::slot::Slot;

/// The first and last numbers of a sorted list.
#[derive(Clone, Copy)]
struct Run {
    first: usize,
    last: usize,
}

/// Fills `slot(0..len)` with the numbers `0..len`, in the order that `precedes` gives them.
/// Numbers that it does not tell apart stay ascending. `next(0..len)` is overwritten, while `slot` gets
/// only its final values.
///
/// It takes n log n comparisons, and n for numbers that are in order already.
pub(super) fn sort<'a>(
    len: usize,
    slot: impl Fn(usize) -> &'a Slot,
    next: impl Fn(usize) -> &'a Slot,
    precedes: impl Fn(usize, usize) -> bool,
) {
    if len == 0 {
        return;
    }
    let mut number = link(0, len, &next, &precedes).first;
    for position in 0..len {
        slot(position).set(number);
        number = next(number).get();
    }
}

/// Links the numbers `start..end` in order. There is at least one.
fn link<'a>(
    start: usize,
    end: usize,
    next: &impl Fn(usize) -> &'a Slot,
    precedes: &impl Fn(usize, usize) -> bool,
) -> Run {
    if end - start == 1 {
        return Run {
            first: start,
            last: start,
        };
    }
    let middle = start.midpoint(end);
    let mut left = link(start, middle, next, precedes);
    let mut right = link(middle, end, next, precedes);
    if !precedes(right.first, left.last) {
        next(left.last).set(right.first);
        left.last = right.last;
        return left;
    }
    // The lists take turns, and a link changes only where a turn ends.
    let mut is_rights_turn = precedes(right.first, left.first);
    let first = if is_rights_turn {
        right.first
    } else {
        left.first
    };
    loop {
        let (taken, other) = if is_rights_turn {
            (right, left)
        } else {
            (left, right)
        };
        let mut number = taken.first;
        let rest = loop {
            if number == taken.last {
                next(number).set(other.first);
                let last = other.last;
                return Run { first, last };
            }
            let following = next(number).get();
            let goes_on = match is_rights_turn {
                true => precedes(following, other.first),
                false => !precedes(other.first, following),
            };
            if !goes_on {
                break following;
            }
            number = following;
        };
        next(number).set(other.first);
        match is_rights_turn {
            true => right.first = rest,
            false => left.first = rest,
        }
        is_rights_turn = !is_rights_turn;
    }
}
