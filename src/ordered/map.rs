//! The map.

use core::fmt;
use core::ops::{self, Bound, RangeBounds};

use super::index::MapIndex;
use super::{Index, Key, MapRecord, OrderedState, ranked_iterator};
use crate::{Set, pool};

/// Entries from anywhere in the program, found by a string or an integer.
///
/// The first use builds an index without allocating or waiting, so it may happen on any thread or in
/// an interrupt handler. Declare one with [`set`](macro@crate::set). `K` is a [`Key`], and `V` is `Sync` and not
/// zero-sized.
///
/// ```
/// #[linkage::set]
/// static COMMANDS: linkage::Map<&'static str, fn() -> u32>;
///
/// #[linkage::entry(COMMANDS, key = "answer")]
/// fn answer() -> u32 {
///     42
/// }
///
/// fn main() {
///     let typed = String::from("answer");
///     assert_eq!(COMMANDS.get(&typed).map(|run| run()), Some(42));
/// }
/// ```
///
/// # Panics
/// Every method panics if two entries have one key. Two equal literal keys fail the build instead.
///
/// # Platforms
/// It works wherever a [`Set`] does, and on bare metal an entry may have interior mutability. On a
/// microcontroller the first use [takes quadratic time](crate::guide::firmware#limits).
pub struct Map<K: 'static, V: 'static> {
    records: Set<MapRecord<K, V>>,
    state: &'static OrderedState,
}

// SAFETY: a map hands out only keys and shared references to its entries, and its indexes are atomic.
unsafe impl<K: Sync, V: Sync> Sync for Map<K, V> {}

impl<K, V> Map<K, V> {
    /// # Safety
    /// No other set or map has `state`.
    #[doc(hidden)]
    pub const unsafe fn __new(records: Set<MapRecord<K, V>>, state: &'static OrderedState) -> Self {
        Self { records, state }
    }

    #[doc(hidden)]
    pub const fn __elements(&self) -> &Set<MapRecord<K, V>> {
        &self.records
    }
}

impl<K: Key, V> Map<K, V> {
    #[inline]
    fn index(&self) -> MapIndex<K, V> {
        Index {
            records: self.records.as_slice(),
            state: &self.state.index,
        }
    }

    #[inline]
    fn in_order(&self) -> Option<&'static [(K, &'static V)]> {
        // SAFETY: nothing else uses the list.
        unsafe { Index::listed(&self.state.listed, || self.index(), key_and_value) }
    }

    /// The entry that has `key`.
    #[inline]
    #[must_use]
    pub fn get(&self, key: K::Query<'_>) -> Option<&'static V> {
        // SAFETY: the table is this map's own.
        unsafe { MapIndex::find(&self.state.by_key, || self.index(), key) }
    }

    /// Whether an entry has `key`.
    #[inline]
    #[must_use]
    pub fn contains_key(&self, key: K::Query<'_>) -> bool {
        self.get(key).is_some()
    }

    /// How many entries there are.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.index().build_search(&self.state.by_key);
        self.records.len()
    }

    /// Whether there are none.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The position of `entry` in key order, found by its address; `None` if it is not in this map.
    #[inline]
    #[must_use]
    pub fn index_of(&self, entry: &V) -> Option<usize> {
        Index::find_rank(&self.state.by_address, || self.index(), entry)
    }

    /// The key and the entry at `index` in key order.
    #[inline]
    #[must_use]
    pub fn get_index(&self, index: usize) -> Option<(K, &'static V)> {
        match self.in_order() {
            Some(listed) => listed.get(index).copied(),
            None => self.index().at(index).map(key_and_value),
        }
    }

    /// Each key in `range` with its entry, in key order.
    ///
    /// ```
    /// #[linkage::set]
    /// static PORTS: linkage::Map<u16, &str>;
    ///
    /// linkage::submit!(PORTS, "ssh", key = 22);
    /// linkage::submit!(PORTS, "proxy", key = 8080);
    ///
    /// fn main() {
    ///     assert!(PORTS.range(..1024).eq([(22, &"ssh")]));
    /// }
    /// ```
    ///
    /// # Panics
    /// If the range starts after its end, or both its bounds exclude one key.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn range<'q>(&self, range: impl RangeBounds<K::Query<'q>>) -> MapIter<K, V> {
        use Bound::{Excluded, Included, Unbounded};

        let (start, end) = (range.start_bound().cloned(), range.end_bound().cloned());
        match (start, end) {
            (Excluded(start), Excluded(end)) if start == end => {
                panic!("both bounds of the range exclude one key")
            }
            (Included(start) | Excluded(start), Included(end) | Excluded(end)) if start > end => {
                panic!("the range starts after its end")
            }
            _ => {}
        }
        let all = self.iter();
        let rank_of = |query| match all.listed {
            Some(listed) if pool::EXISTS => listed.binary_search_by(|(key, _)| key.order(query)),
            _ => all.index.rank_of_key(query),
        };
        let before = |key| rank_of(key).unwrap_or_else(|rank| rank);
        let after = |key| rank_of(key).map_or_else(|rank| rank, |rank| rank + 1);
        let start = match start {
            Included(key) => before(key),
            Excluded(key) => after(key),
            Unbounded => all.ranks.start,
        };
        let end = match end {
            Included(key) => after(key),
            Excluded(key) => before(key),
            Unbounded => all.ranks.end,
        };
        MapIter {
            ranks: start..end,
            ..all
        }
    }

    /// Each key with its entry, in key order. Strings sort by their bytes.
    #[inline]
    #[must_use]
    pub fn iter(&self) -> MapIter<K, V> {
        let index = self.index();
        index.build_ranks();
        MapIter {
            listed: self.in_order(),
            index,
            ranks: 0..index.records.len(),
        }
    }

    /// The keys, in order.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = K> + ExactSizeIterator + use<K, V> {
        self.iter().map(|(key, _)| key)
    }

    /// The entries, in key order.
    pub fn values(
        &self,
    ) -> impl DoubleEndedIterator<Item = &'static V> + ExactSizeIterator + use<K, V> {
        self.iter().map(|(_, value)| value)
    }
}

/// The keys and entries of a [`Map`], in key order.
///
/// ```
/// #[linkage::set]
/// static PORTS: linkage::Map<u16, &str>;
///
/// linkage::submit!(PORTS, "https", key = 443);
/// linkage::submit!(PORTS, "ssh", key = 22);
///
/// fn main() {
///     let ports: linkage::MapIter<u16, &str> = PORTS.iter();
///     assert!(ports.eq([(22, &"ssh"), (443, &"https")]));
/// }
/// ```
///
/// # Platforms
/// As for [`Map`].
pub struct MapIter<K: 'static, V: 'static> {
    listed: Option<&'static [(K, &'static V)]>,
    index: MapIndex<K, V>,
    ranks: ops::Range<usize>,
}

impl<K: Key, V> MapIter<K, V> {
    #[inline]
    fn read(&self, rank: usize) -> (K, &'static V) {
        match self.listed {
            Some(listed) if pool::EXISTS => listed[rank],
            _ => key_and_value(self.index.sorted(rank)),
        }
    }
}

ranked_iterator!([K: Key, V] MapIter<K, V>, (K, &'static V));

#[inline]
fn key_and_value<K: Key, V>(record: &MapRecord<K, V>) -> (K, &'static V) {
    (record.key, record.value())
}

impl<K: Key, V> IntoIterator for &Map<K, V> {
    type Item = (K, &'static V);
    type IntoIter = MapIter<K, V>;

    fn into_iter(self) -> MapIter<K, V> {
        self.iter()
    }
}

impl<K: Key, V: fmt::Debug> fmt::Debug for Map<K, V> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self).finish()
    }
}
