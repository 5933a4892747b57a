//! A map's hash table: open addressing over the records' cells, a quarter full.
//!
//! An empty cell holds zero. A full one holds a record's number plus one in its low bits, and a *tag* in
//! the bits above: those bits of the hash of the record's key. A search skips a cell whose tag differs
//! from its own without reading that record, which would be a cache miss.

use core::ptr;

use super::fast::CELLS;
use super::slot::Slot;
use super::{Key, MapRecord as Record};

/// What a key's hash decides.
#[derive(Clone, Copy)]
struct Search {
    /// The number of the first cell to look at.
    start: usize,
    /// The key's tag, in its place in a cell: the bits that a record's number can need are zero.
    tag: usize,
}

struct Table<'a, K, V>(&'a [Record<K, V>]);

impl<'a, K: Key, V> Table<'a, K, V> {
    #[inline]
    fn search(&self, query: K::Query<'_>) -> Search {
        let (hash, len) = (K::hash(query), self.0.len());
        // The hash is one multiplication, so keys such as 1, 2, 3 would start in clusters of cells.
        // A second multiplication spreads them over the table.
        let spread = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Search {
            start: ((spread as u128 * (len * CELLS) as u128) >> 64) as usize,
            tag: (hash as u32 & !(u32::MAX >> (len as u32).leading_zeros())) as usize,
        }
    }

    #[inline]
    fn cell(&self, number: usize) -> &'a Slot {
        let per_record = CELLS.max(1);
        &self.0[number / per_record].slots.cells[number % per_record]
    }

    /// The record whose key is `query`, or else the empty cell where that key belongs.
    #[inline]
    fn probe(&self, search: Search, query: K::Query<'_>) -> Result<&'a Record<K, V>, &'a Slot> {
        let mut next = search.start;
        loop {
            let cell = self.cell(next);
            let held = cell.get();
            if held == 0 {
                return Err(cell);
            }
            // If the cell has the query's tag, the XOR clears it and leaves the record's number plus one.
            // Any other tag leaves high bits set, so the number is past the last record and `get` fails.
            if let Some(record) = self.0.get((held ^ search.tag).wrapping_sub(1))
                && record.key.is(query)
            {
                return Ok(record);
            }
            next = if next + 1 == self.0.len() * CELLS {
                0
            } else {
                next + 1
            };
        }
    }
}

/// Enters every record in the table, and panics at a duplicate key.
///
/// Builds may overlap: each enters the records in the same order, so each picks the same cell for a record.
pub(super) fn build<K: Key, V>(records: &[Record<K, V>]) {
    let table = Table(records);
    for (number, record) in records.iter().enumerate() {
        let query = record.key.as_query();
        let search = table.search(query);
        match table.probe(search, query) {
            Err(cell) => cell.set((number + 1) | search.tag),
            // Another build has entered this record.
            Ok(found) if ptr::eq(found, record) => {}
            Ok(found) => record.duplicate(found),
        }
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
    let table = Table(records);
    table.probe(table.search(query), query).ok()
}
