//! A map's hash table: open addressing over the records' cells, a quarter full.
//!
//! A full cell holds one more than a record's number, and bits of its key's hash above that. With those,
//! a search passes other keys without fetching their records.

use core::ptr;

use super::record::{CELLS, Slot};
use super::{Key, Record};
use crate::platform::assembler::prefetch;

/// How many records lie between the stages of [`build`].
const LEAD: usize = 32;

/// Where the search for a key starts, and what its cell holds besides the record's number.
#[derive(Clone, Copy)]
struct Search {
    start: usize,
    tag: usize,
}

struct Table<'a, K, V>(&'a [Record<K, V>]);

impl<'a, K: Key, V> Table<'a, K, V> {
    #[inline]
    fn search(&self, query: K::Query<'_>) -> Search {
        let (hash, len) = (K::hash(query), self.0.len());
        // Keys that count up leave patterns in a single product; a second one spreads them.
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

    /// The record that has `query`, or else the empty cell where it belongs.
    #[inline]
    fn probe(&self, search: Search, query: K::Query<'_>) -> Result<&'a Record<K, V>, &'a Slot> {
        let mut next = search.start;
        loop {
            let cell = self.cell(next);
            let held = cell.get();
            if held == 0 {
                return Err(cell);
            }
            // Under another tag, the number comes out too high.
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

    #[inline]
    fn insert(&self, number: usize, search: Search) {
        let cell = self.cell(search.start);
        match cell.get() {
            0 => cell.set((number + 1) | search.tag),
            _ => self.insert_further(number, search),
        }
    }

    /// Few records get here, and comparing keys would crowd the registers of the others' loop.
    #[inline(never)]
    fn insert_further(&self, number: usize, search: Search) {
        let record = &self.0[number];
        match self.probe(search, record.key.as_query()) {
            Err(cell) => cell.set((number + 1) | search.tag),
            // Left by an earlier build, which met a duplicate further on.
            Ok(found) if ptr::eq(found, record) => {}
            Ok(found) => record.duplicate(found),
        }
    }
}

/// Each record has its key fetched, then its cell, and is then inserted. The stages run [`LEAD`] records
/// apart, so that the cache misses overlap.
pub(super) fn build<K: Key, V>(records: &[Record<K, V>]) {
    let table = Table(records);
    let mut waiting = [Search { start: 0, tag: 0 }; LEAD];
    for number in 0..records.len() + LEAD {
        if let Some(ahead) = records.get(number + LEAD) {
            ahead.key.prefetch();
        }
        let search = &mut waiting[number % LEAD];
        if number >= LEAD {
            table.insert(number - LEAD, *search);
        }
        if let Some(record) = records.get(number) {
            *search = table.search(record.key.as_query());
            prefetch(table.cell(search.start));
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
