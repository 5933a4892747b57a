//! A set's records in order. The indexes behind that are built when they are first needed.

use core::cmp::Ordering;
use core::ptr;

use super::{IndexState, Key, Lookup, MapSite, Record, Site, SortKey, TieBreak};
use crate::pool;

/// A set's records with their indexes. `UNIQUE` is true for a map, where two equal keys cause a panic.
pub(crate) struct Index<K: 'static, V: 'static, const UNIQUE: bool, S: 'static = Site> {
    pub(crate) records: &'static [Record<K, V, S>],
    pub(crate) state: &'static IndexState,
}

pub(super) type MapIndex<K, V> = Index<K, V, true, MapSite>;

impl<K, V, const UNIQUE: bool, S> Clone for Index<K, V, UNIQUE, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, V, const UNIQUE: bool, S> Copy for Index<K, V, UNIQUE, S> {}

impl<K: SortKey, V, const UNIQUE: bool, S: TieBreak> Index<K, V, UNIQUE, S> {
    /// The record with `rank` records before it.
    #[inline]
    pub(crate) fn at(self, rank: usize) -> Option<&'static Record<K, V, S>> {
        self.build_ranks();
        (rank < self.records.len()).then(|| self.sorted(rank))
    }

    /// How many records come `before` some place in the order.
    pub(crate) fn count_before(self, before: &dyn Fn(&Record<K, V, S>) -> bool) -> usize {
        self.build_ranks();
        let side = |rank| match before(self.sorted(rank)) {
            true => Ordering::Less,
            false => Ordering::Greater,
        };
        self.bisect(side).unwrap_or_else(|rank| rank)
    }

    /// The record of this rank. [`Self::build_ranks`] must have returned.
    #[inline]
    pub(crate) fn sorted(self, rank: usize) -> &'static Record<K, V, S> {
        self.record(self.record(rank).slots.by_rank.get())
    }

    /// The record with `number` records before it in the section.
    #[inline]
    pub(super) fn record(self, number: usize) -> &'static Record<K, V, S> {
        if holds!(microcontroller) {
            // SAFETY: every caller passes a number that it has compared with the length, or has read from a slot.
            // A slot holds such a number, or zero if there are records at all.
            unsafe { self.records.get_unchecked(number) }
        } else {
            &self.records[number]
        }
    }

    /// Builds the index that `at` uses, which also checks a map for duplicate keys.
    #[inline]
    pub(super) fn build_ranks(self) {
        self.state.by_rank.ensure(move || {
            self.fill_ranks(|one, other| {
                let (one, other) = (self.record(one), self.record(other));
                if UNIQUE {
                    one.compare_unique(other)
                } else {
                    one.compare(other)
                }
            });
        });
    }

    /// What `item` gives for each record, in order and side by side, unless the pool has no room. Once `list` is
    /// filled, that does not need the `index`.
    ///
    /// # Safety
    /// `list` is only ever used with this index and this `item`.
    #[inline]
    pub(super) unsafe fn listed<T>(
        list: &pool::List,
        index: impl FnOnce() -> Self,
        item: impl Fn(&Record<K, V, S>) -> T,
    ) -> Option<&'static [T]> {
        pool::EXISTS.then_some(())?;
        // SAFETY: the caller's promise.
        let listed = || unsafe { list.get() };
        listed().or_else(|| {
            index().fill_list(list, item);
            listed()
        })
    }

    #[cold]
    fn fill_list<T>(self, list: &pool::List, item: impl Fn(&Record<K, V, S>) -> T) {
        self.build_ranks();
        list.fill(self.records.len(), |rank| item(self.sorted(rank)));
    }

    /// The rank of the entry at `value`. `table` is this index's own, and is only ever used for this. Once it is
    /// built, that does not need the `index`.
    #[inline]
    pub(super) fn find_rank(
        table: &Lookup,
        index: impl FnOnce() -> Self,
        value: &V,
    ) -> Option<usize> {
        look_up_rank(table, value).unwrap_or_else(|| index().search_rank(table, value))
    }

    #[cold]
    fn search_rank(self, table: &Lookup, value: &V) -> Option<usize> {
        self.build_ranks();
        if pool::EXISTS
            && let Some(builder) = table.builder()
        {
            builder.build(self.records.len(), |rank| {
                (
                    self.sorted(rank).value.addr(),
                    ptr::without_provenance(rank + 1),
                )
            });
        }
        look_up_rank(table, value).unwrap_or_else(|| self.rank_of(value))
    }

    /// A binary search of the positions `0..len`, for the one that `compare` calls equal.
    /// Without one, the error is where it would go.
    pub(super) fn bisect(self, compare: impl Fn(usize) -> Ordering) -> Result<usize, usize> {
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

/// What [`Index::find_rank`] gives, if `table` is built.
#[inline]
fn look_up_rank<V>(table: &Lookup, value: &V) -> Option<Option<usize>> {
    // SAFETY: the table is built from such keys.
    let one_more = unsafe { table.find::<usize>(ptr::from_ref(value).addr()) }?;
    Some(one_more.addr().checked_sub(1))
}

impl<K: Key, V> MapIndex<K, V> {
    /// The rank of the key `query`, or else the rank that it would have.
    pub(super) fn rank_of_key(self, query: K::Query<'_>) -> Result<usize, usize> {
        self.build_ranks();
        self.bisect(|rank| self.sorted(rank).key.order(query))
    }

    /// Builds `table`, or else the index that stands in for it. Either shows that no key is repeated.
    #[inline]
    pub(super) fn build_search(self, table: &Lookup) {
        if pool::EXISTS
            && let Some(builder) = table.builder()
        {
            builder.build(self.records.len(), |number| {
                (self.record(number).key, self.record(number).value.cast())
            });
        }
        if !table.is_built() {
            self.build_ranks();
        }
    }

    /// The entry that has the key `query`. Once `table` is built, that does not need the `index`.
    ///
    /// # Safety
    /// `table` is only ever used with this index.
    #[inline]
    pub(super) unsafe fn find(
        table: &Lookup,
        index: impl FnOnce() -> Self,
        query: K::Query<'_>,
    ) -> Option<&'static V> {
        // SAFETY: the table is built from the map's keys, and the addresses of its entries.
        unsafe {
            let address = match table.find::<K>(query) {
                Some(address) => address,
                None => Self::search(table, index, query),
            };
            address.cast::<V>().as_ref()
        }
    }

    /// The address of that entry or null, when `table` was not built. The contract is that of [`Self::find`].
    #[cold]
    unsafe fn search(
        table: &Lookup,
        index: impl FnOnce() -> Self,
        query: K::Query<'_>,
    ) -> *const () {
        let index = index();
        if pool::EXISTS {
            index.build_search(table);
        }
        // SAFETY: the caller's promise.
        unsafe { table.find::<K>(query) }.unwrap_or_else(|| {
            index
                .rank_of_key(query)
                .map_or(ptr::null(), |rank| index.sorted(rank).value.cast())
        })
    }
}
