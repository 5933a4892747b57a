//! The indexes over a set's records. Each is built when it is first needed.

use core::cmp::Ordering;

use super::record::{CELLS, Slot};
use super::{Key, Record, SortKey, batches, lookup, sort::sort};
use crate::gate::{Lazy, Lease};

/// Whether a map has a hash table, or bisects its sorted records. rustc generates no code for the
/// untaken branch of an `if` on a bare constant, even in a dev build.
const HASHES: bool = CELLS != 0;

/// Which indexes of one set are ready.
pub struct IndexState {
    by_rank: Lazy,
    by_identity: Lazy,
    by_hash: Lazy,
    /// The records' scratch slots.
    scratch: Lease,
}

impl IndexState {
    /// The state of a set that has built no index yet.
    #[expect(clippy::new_without_default, reason = "only statics hold this")]
    pub const fn new() -> Self {
        Self {
            by_rank: Lazy::new(),
            by_identity: Lazy::new(),
            by_hash: Lazy::new(),
            scratch: Lease::new(),
        }
    }

    /// The same for a set that always sorts on the stack.
    pub(crate) const fn without_scratch() -> Self {
        Self {
            scratch: Lease::never_free(),
            ..Self::new()
        }
    }

    /// Leaves the state as a sort does that never goes on.
    #[cfg(test)]
    pub(super) fn abandon_a_sort(&self) {
        core::mem::forget(self.scratch.take().expect("no sort has begun"));
    }
}

/// A set's records with their indexes. `UNIQUE` is true for a map, where two equal keys cause a panic.
pub(crate) struct Index<K: 'static, V: 'static, const UNIQUE: bool> {
    pub(crate) records: &'static [Record<K, V>],
    pub(crate) state: &'static IndexState,
}

impl<K, V, const UNIQUE: bool> Clone for Index<K, V, UNIQUE> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, V, const UNIQUE: bool> Copy for Index<K, V, UNIQUE> {}

impl<K: SortKey, V, const UNIQUE: bool> Index<K, V, UNIQUE> {
    /// The record with `rank` records before it.
    #[inline]
    pub(crate) fn at(self, rank: usize) -> Option<&'static Record<K, V>> {
        self.build_ranks();
        (rank < self.records.len()).then(|| self.sorted(rank))
    }

    /// The rank of the entry that `value` points to, or `None` if it points to no entry of this set.
    pub(super) fn rank_of(self, value: &V) -> Option<usize> {
        let address = |value: &V| core::ptr::from_ref(value).addr();
        self.rank_by_identity(address, address(value))
    }

    /// The rank of the entry whose `identity` is `wanted`. The index is built for one such function, so
    /// all calls on a set must pass the same.
    pub(crate) fn rank_by_identity<I: Ord>(
        self,
        identity: impl Fn(&V) -> I,
        wanted: I,
    ) -> Option<usize> {
        let Self { records, state } = self;
        let identity_at = |rank| identity(self.sorted(rank).value());
        let by_identity = |position: usize| &records[position].slots.by_identity;
        self.build_ranks();
        state.by_identity.ensure(|| {
            let precedes = |one, other| identity_at(one) < identity_at(other);
            self.fill(&state.by_identity, by_identity, precedes);
        });
        self.bisect(|position| identity_at(by_identity(position).get()).cmp(&wanted))
            .ok()
            .map(|position| by_identity(position).get())
    }

    /// How many records come `before` some place in the order.
    pub(crate) fn count_before(self, before: &dyn Fn(&Record<K, V>) -> bool) -> usize {
        self.build_ranks();
        let side = |rank| match before(self.sorted(rank)) {
            true => Ordering::Less,
            false => Ordering::Greater,
        };
        self.bisect(side).unwrap_or_else(|rank| rank)
    }

    /// The record of this rank. [`Self::build_ranks`] must have returned.
    #[inline]
    pub(crate) fn sorted(self, rank: usize) -> &'static Record<K, V> {
        &self.records[self.records[rank].slots.by_rank.get()]
    }

    /// Builds the index that `at` uses, which also checks a map for duplicate keys.
    #[inline]
    pub(super) fn build_ranks(self) {
        let Self { records, state } = self;
        state.by_rank.ensure(move || {
            let by_rank = |position: usize| &records[position].slots.by_rank;
            let precedes = |one: usize, other: usize| {
                if UNIQUE {
                    records[one].compare_unique(&records[other]).is_lt()
                } else {
                    records[one].compare(&records[other]).is_lt()
                }
            };
            self.fill(&state.by_rank, by_rank, precedes);
        });
    }

    /// Sorts the numbers `0..len` into the slots of `index`. Both sorts store only final values there, so
    /// any number of callers may be at it.
    fn fill(
        self,
        index: &Lazy,
        slot: impl Fn(usize) -> &'static Slot,
        precedes: impl Fn(usize, usize) -> bool,
    ) {
        let records = self.records;
        let scratch = |position: usize| &records[position].slots.scratch;
        match self.state.scratch.take() {
            Some(_held) => sort(records.len(), slot, scratch, precedes),
            None => batches::sort(records.len(), &slot, &precedes, &|| index.is_ready()),
        }
    }

    /// A binary search of the positions `0..len`, for the one that `compare` calls equal.
    /// Without one, the error is where it would go.
    fn bisect(self, compare: impl Fn(usize) -> Ordering) -> Result<usize, usize> {
        let mut range = 0..self.records.len();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            match compare(middle) {
                Ordering::Less => range.start = middle + 1,
                Ordering::Greater => range.end = middle,
                Ordering::Equal => return Ok(middle),
            }
        }
        Err(range.start)
    }
}

impl<K: Key, V> Index<K, V, true> {
    /// Builds the index that `find` uses, which is also the cheapest check for duplicate keys.
    #[inline]
    pub(super) fn build_search(self) {
        let records = self.records;
        if HASHES {
            self.state.by_hash.ensure(move || lookup::build(records));
        } else {
            self.build_ranks();
        }
    }

    #[inline]
    pub(super) fn find(self, query: K::Query<'_>) -> Option<&'static Record<K, V>> {
        self.build_search();
        if HASHES {
            lookup::find(self.records, query)
        } else {
            self.rank_of_key(query).ok().map(|rank| self.sorted(rank))
        }
    }

    /// The rank of the key `query`, or else the rank that it would have.
    pub(super) fn rank_of_key(self, query: K::Query<'_>) -> Result<usize, usize> {
        self.build_ranks();
        self.bisect(|rank| self.sorted(rank).key.order(query))
    }
}
