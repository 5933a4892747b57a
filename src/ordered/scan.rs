//! Answers without an index, for a caller that arrives while another one builds it.
//!
//! Waiting is no option: the caller may be an interrupt handler that preempted the builder.

use super::{Key, Record};

/// Link order separates records that are equal in all else, as the stable sort does.
fn precedes<K: Key, V>(one: &Record<K, V>, other: &Record<K, V>) -> bool {
    let in_memory = core::ptr::from_ref(one).cmp(&core::ptr::from_ref(other));
    one.compare(other).then(in_memory).is_lt()
}

#[cold]
pub(super) fn rank<K: Key, V>(records: &[Record<K, V>], record: &Record<K, V>) -> usize {
    records
        .iter()
        .filter(|other| precedes(other, record))
        .count()
}

/// Narrows in on the record of a rank, by ranking one from between the bounds found so far.
#[cold]
pub(super) fn select<K: Key, V>(records: &[Record<K, V>], wanted: usize) -> Option<&Record<K, V>> {
    let (mut floor, mut ceiling) = (None, None);
    let mut ranks = 0..records.len();
    while ranks.contains(&wanted) {
        let pivot = records
            .iter()
            .filter(|record| floor.is_none_or(|floor| precedes(floor, record)))
            .filter(|record| ceiling.is_none_or(|ceiling| precedes(record, ceiling)))
            .nth(ranks.len() / 2)?;
        let found = rank(records, pivot);
        if found == wanted {
            return Some(pivot);
        } else if found < wanted {
            (floor, ranks.start) = (Some(pivot), found + 1);
        } else {
            (ceiling, ranks.end) = (Some(pivot), found);
        }
    }
    None
}

#[cold]
pub(super) fn find<'a, K: Key, V>(
    records: &'a [Record<K, V>],
    query: K::Query<'_>,
) -> Option<&'a Record<K, V>> {
    let mut matches = records.iter().filter(|record| record.key.is(query));
    let found = matches.next()?;
    match matches.next() {
        Some(other) => found.duplicate(other),
        None => Some(found),
    }
}
