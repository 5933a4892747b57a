//! A map's hash table: open addressing over the records' cells, a quarter full.

use super::record::{CELLS, Slot};
use super::{Key, Record};

/// Visits the cells from where `hash` points, round and round, until `visit` answers.
#[inline]
fn probe<K, V, R>(
    records: &[Record<K, V>],
    hash: u64,
    mut visit: impl FnMut(&Slot) -> Option<R>,
) -> R {
    let cells = records.len() * CELLS;
    // Keys that count up leave patterns in a single product; a second one spreads them.
    let spread = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut cell = ((u128::from(spread) * cells as u128) >> 64) as usize;
    loop {
        let per_record = CELLS.max(1);
        if let Some(answer) = visit(&records[cell / per_record].slots.cells[cell % per_record]) {
            return answer;
        }
        cell = if cell + 1 == cells { 0 } else { cell + 1 };
    }
}

pub(super) fn build<K: Key, V>(records: &[Record<K, V>]) {
    for (number, record) in records.iter().enumerate() {
        let query = record.key.as_query();
        probe(records, K::hash(query), |cell| {
            match cell.get().checked_sub(1) {
                None => cell.set(number + 1),
                // Left by an earlier build, which met a duplicate further on.
                Some(other) if other == number => {}
                Some(other) if records[other].key.is(query) => record.duplicate(&records[other]),
                Some(_) => return None,
            }
            Some(())
        });
    }
}

#[inline]
pub(super) fn find<'a, K: Key, V>(
    records: &'a [Record<K, V>],
    query: K::Query<'_>,
) -> Option<&'a Record<K, V>> {
    if records.is_empty() {
        return None;
    }
    probe(records, K::hash(query), |cell| {
        match records.get(cell.get().wrapping_sub(1)) {
            Some(record) if !record.key.is(query) => None,
            answer => Some(answer),
        }
    })
}
