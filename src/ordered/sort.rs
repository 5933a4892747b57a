//! Sorts numbers that lie scattered in slots.

use core::ops::Range;

use super::record::Slot;

/// Below this many, comparing is quicker than counting.
const FEW: usize = 32;
/// How many positions ahead a pass fetches.
const LEAD: usize = 16;
/// One for each byte, after one for the strings that have ended.
const GROUPS: usize = 257;
/// Each split takes a kilobyte of stack. Small machines make none, and so have no code for it.
const SPLITS: u32 = if usize::BITS == 64 { 6 } else { 0 };

/// What the numbers sort by.
pub(super) trait Order {
    /// How many strings of bytes decide the order first, each among those that agree on the ones before.
    const FIELDS: usize = 0;

    /// A byte of one of those strings, or `None` past its end.
    fn byte(&self, _number: usize, _field: usize, _depth: usize) -> Option<u8> {
        None
    }

    /// A shortcut past reading those bytes one by one: `true` promises that two strings are equal.
    fn same(&self, _one: usize, _other: usize, _field: usize) -> bool {
        false
    }

    /// Says that a number's bytes will soon be read.
    fn prefetch(&self, _number: usize) {}

    /// The whole order.
    fn precedes(&self, one: usize, other: usize) -> bool;
}

/// Fills `slot(0..len)` with the numbers `0..len`, in `order`. Equal ones keep theirs.
///
/// It splits them by their leading bytes, which takes linear time, and merges what that leaves open.
pub(super) fn sort<'a>(
    len: usize,
    slot: impl Fn(usize) -> &'a Slot,
    scratch: impl Fn(usize) -> &'a Slot,
    order: impl Order,
) {
    for number in 0..len {
        slot(number).set(number);
    }
    let sorter = Sorter {
        slot,
        scratch,
        order,
    };
    // A split keeps a number and its group in one slot.
    let fits = len <= u32::MAX as usize / GROUPS;
    sorter.sort(0..len, 0, 0, if fits { SPLITS } else { 0 });
}

struct Sorter<S, T, O> {
    slot: S,
    scratch: T,
    order: O,
}

impl<'a, S: Fn(usize) -> &'a Slot, T: Fn(usize) -> &'a Slot, O: Order> Sorter<S, T, O> {
    fn number(&self, position: usize) -> usize {
        (self.slot)(position).get()
    }

    /// The number at `position` in a pass up to `end`. It fetches ahead, so that cache misses overlap.
    #[inline]
    fn visit(&self, position: usize, end: usize) -> usize {
        if position + LEAD < end {
            self.order.prefetch(self.number(position + LEAD));
        }
        self.number(position)
    }

    /// Sorts `range`, whose numbers agree up to byte `depth` of `field`.
    fn sort(&self, range: Range<usize>, mut field: usize, mut depth: usize, splits: u32) {
        while SPLITS != 0 && splits != 0 && range.len() >= FEW && field < O::FIELDS {
            match self.first_difference(range.clone(), field, depth) {
                Some(depth) => return self.split(range, field, depth, splits - 1),
                None => (field, depth) = (field + 1, 0),
            }
        }
        self.merge(range);
    }

    /// Where in `field` the numbers stop agreeing, if they do.
    fn first_difference(&self, range: Range<usize>, field: usize, from: usize) -> Option<usize> {
        let (order, first) = (&self.order, self.number(range.start));
        let mut difference = None;
        for position in range.start + 1..range.end {
            let number = self.visit(position, range.end);
            if order.same(first, number, field) {
                continue;
            }
            for depth in from..difference.unwrap_or(usize::MAX) {
                let expected = order.byte(first, field, depth);
                if order.byte(number, field, depth) != expected {
                    difference = Some(depth);
                }
                if difference == Some(depth) || expected.is_none() {
                    break;
                }
            }
            if difference == Some(from) {
                break;
            }
        }
        difference
    }

    /// Groups the numbers by one byte, with those that have ended first, and sorts each group.
    fn split(&self, range: Range<usize>, field: usize, depth: usize, splits: u32) {
        let group = |number| match self.order.byte(number, field, depth) {
            Some(byte) => byte as usize + 1,
            None => 0,
        };
        let mut next = [0_u32; GROUPS];
        for position in range.start..range.end {
            let number = self.visit(position, range.end);
            let group = group(number);
            (self.scratch)(position).set(number * GROUPS + group);
            next[group] += 1;
        }
        let mut total = range.start as u32;
        for next in &mut next {
            (*next, total) = (total, total + *next);
        }
        for position in range.start..range.end {
            let both = (self.scratch)(position).get();
            let next = &mut next[both % GROUPS];
            (self.slot)(*next as usize).set(both / GROUPS);
            *next += 1;
        }

        let mut start = next[0] as usize;
        self.sort(range.start..start, field + 1, 0, splits);
        for &end in &next {
            let end = end as usize;
            if end - start > 1 {
                self.sort(start..end, field, depth + 1, splits);
            }
            start = end;
        }
    }

    /// A merge sort. It takes linear time for numbers that are in order already.
    fn merge(&self, range: Range<usize>) {
        let mut width = 1;
        while width < range.end - range.start {
            let mut start = range.start;
            while start + width < range.end {
                let end = range.end.min(start + 2 * width);
                self.join(start, start + width, end);
                start = end;
            }
            width *= 2;
        }
    }

    /// Merges the sorted ranges `start..middle` and `middle..end`.
    fn join(&self, start: usize, middle: usize, end: usize) {
        let Self {
            slot,
            scratch,
            order,
        } = self;
        if !order.precedes(self.number(middle), self.number(middle - 1)) {
            return;
        }
        for position in start..middle {
            scratch(position).set(self.number(position));
        }
        let (mut left, mut right) = (start, middle);
        while left < middle {
            let output = slot(left + right - middle);
            if right < end && order.precedes(self.number(right), scratch(left).get()) {
                output.set(self.number(right));
                right += 1;
            } else {
                output.set(scratch(left).get());
                left += 1;
            }
        }
    }
}

/// Orders numbers by the integer that a function gives each.
pub(super) struct By<F>(pub(super) F);

impl<F: Fn(usize) -> usize> Order for By<F> {
    fn precedes(&self, one: usize, other: usize) -> bool {
        self.0(one) < self.0(other)
    }
}
