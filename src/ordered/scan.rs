//! Answers without an index, for a caller that arrives while another one builds it.
//!
//! Waiting is no option: the caller may be an interrupt handler that preempted the builder.

use core::cmp::Ordering;

use super::{Key, Record};

/// The numbers `0..len` of some records, and their order.
struct Scan<'a> {
    len: usize,
    compare: &'a dyn Fn(usize, usize) -> Ordering,
}

impl Scan<'_> {
    /// Of two records that compare equal, the one that the linker put first precedes. The sort that
    /// builds the index is stable, so it gives the same order.
    fn precedes(&self, one: usize, other: usize) -> bool {
        (self.compare)(one, other).then(one.cmp(&other)).is_lt()
    }

    /// How many records precede the one that has `number`.
    fn rank(&self, number: usize) -> usize {
        let mut rank = 0;
        for other in 0..self.len {
            rank += usize::from(self.precedes(other, number));
        }
        rank
    }

    /// The number of the record whose rank is `wanted`. This is quickselect without moving anything:
    /// it ranks a pivot, which becomes the floor or the ceiling for the choice of the next pivot.
    fn select(&self, wanted: usize) -> Option<usize> {
        let (mut floor, mut ceiling) = (None, None);
        let mut ranks = 0..self.len;
        while ranks.start <= wanted && wanted < ranks.end {
            let pivot = self.nth_between(floor, ceiling, (ranks.end - ranks.start) / 2)?;
            let found = self.rank(pivot);
            match found.cmp(&wanted) {
                Ordering::Equal => return Some(pivot),
                Ordering::Less => (floor, ranks.start) = (Some(pivot), found + 1),
                Ordering::Greater => (ceiling, ranks.end) = (Some(pivot), found),
            }
        }
        None
    }

    /// Of the records that sort strictly between `floor` and `ceiling`, the one that follows `skipped`
    /// others in link order.
    fn nth_between(
        &self,
        floor: Option<usize>,
        ceiling: Option<usize>,
        mut skipped: usize,
    ) -> Option<usize> {
        for number in 0..self.len {
            if matches!(floor, Some(floor) if !self.precedes(floor, number))
                || matches!(ceiling, Some(ceiling) if !self.precedes(number, ceiling))
            {
                continue;
            }
            if skipped == 0 {
                return Some(number);
            }
            skipped -= 1;
        }
        None
    }
}

/// The rank of the record that has `number`.
#[cold]
pub(super) fn rank<K: Key, V>(records: &[Record<K, V>], number: usize) -> usize {
    let scan = Scan {
        len: records.len(),
        compare: &|one, other| records[one].compare(&records[other]),
    };
    scan.rank(number)
}

/// The record that has `rank`.
#[cold]
pub(super) fn select<K: Key, V>(records: &[Record<K, V>], rank: usize) -> Option<&Record<K, V>> {
    let scan = Scan {
        len: records.len(),
        compare: &|one, other| records[one].compare(&records[other]),
    };
    match scan.select(rank) {
        Some(number) => Some(&records[number]),
        None => None,
    }
}

#[cold]
pub(super) fn find<'a, K: Key, V>(
    records: &'a [Record<K, V>],
    query: K::Query<'_>,
) -> Option<&'a Record<K, V>> {
    let mut found: Option<&Record<K, V>> = None;
    for record in records {
        if record.key.is(query) {
            if let Some(earlier) = found {
                earlier.duplicate(record);
            }
            found = Some(record);
        }
    }
    found
}
