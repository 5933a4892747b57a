//! The ordered set.

use core::{fmt, ops};

use super::{Index, OrderedState, Record, ranked_iterator};
use crate::{Set, pool};

/// Entries from anywhere in the program, in the same order in every build.
///
/// Entries sort by their `order`, then by module path, source position and name. The first use sorts
/// them without allocating or waiting, so it may happen on any thread or in an interrupt handler.
/// Declare one with [`set`](macro@crate::set). `T` is `Sync` and not zero-sized.
///
/// ```
/// #[linkage::set]
/// static STAGES: linkage::OrderedSet<&str>;
///
/// #[linkage::entry(STAGES, order = 10)]
/// static MOUNT: &str = "mount";
/// #[linkage::entry(STAGES)]
/// static PROBE: &str = "probe";
///
/// fn main() {
///     assert!(STAGES.iter().eq(&["probe", "mount"]));
///     assert_eq!(STAGES.index_of(&MOUNT), Some(1));
/// }
/// ```
///
/// # Platforms
/// It works wherever a [`Set`] does, and on bare metal an entry may have interior mutability. On a
/// microcontroller the first use [takes quadratic time](crate::guide::firmware#limits).
pub struct OrderedSet<T: 'static> {
    records: Set<Record<i32, T>>,
    state: &'static OrderedState,
}

// SAFETY: a set hands out only shared references to its entries, and its indexes are atomic.
unsafe impl<T: Sync> Sync for OrderedSet<T> {}

impl<T> OrderedSet<T> {
    /// # Safety
    /// No other set or map has `state`.
    #[doc(hidden)]
    pub const unsafe fn __new(records: Set<Record<i32, T>>, state: &'static OrderedState) -> Self {
        Self { records, state }
    }

    #[doc(hidden)]
    pub const fn __elements(&self) -> &Set<Record<i32, T>> {
        &self.records
    }

    #[inline]
    fn index(&self) -> Index<i32, T, false> {
        Index {
            records: self.records.as_slice(),
            state: &self.state.index,
        }
    }

    #[inline]
    fn in_order(&self) -> Option<&'static [&'static T]> {
        // SAFETY: nothing else uses the list.
        unsafe { Index::listed(&self.state.listed, || self.index(), Record::value) }
    }

    /// How many entries there are.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether there are none.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// The entry at `index` in the order.
    #[inline]
    #[must_use]
    pub fn get(&self, index: usize) -> Option<&'static T> {
        match self.in_order() {
            Some(listed) => listed.get(index).copied(),
            None => self.index().at(index).map(Record::value),
        }
    }

    /// The position of `entry` in the order, found by its address; `None` if it is not in this set.
    #[inline]
    #[must_use]
    pub fn index_of(&self, entry: &T) -> Option<usize> {
        Index::find_rank(&self.state.by_address, || self.index(), entry)
    }

    /// The entries, in order.
    #[inline]
    #[must_use]
    pub fn iter(&self) -> OrderedIter<T> {
        let index = self.index();
        index.build_ranks();
        OrderedIter {
            listed: self.in_order(),
            index,
            ranks: 0..index.records.len(),
        }
    }
}

/// The entries of an [`OrderedSet`], in order.
///
/// ```
/// #[linkage::set]
/// static STAGES: linkage::OrderedSet<&str>;
///
/// linkage::submit!(STAGES, "mount", order = 2);
/// linkage::submit!(STAGES, "probe", order = 1);
///
/// fn main() {
///     let stages: linkage::OrderedIter<&str> = STAGES.iter();
///     assert!(stages.rev().eq(&["mount", "probe"]));
/// }
/// ```
///
/// # Platforms
/// As for [`OrderedSet`].
pub struct OrderedIter<T: 'static> {
    listed: Option<&'static [&'static T]>,
    index: Index<i32, T, false>,
    ranks: ops::Range<usize>,
}

impl<T> OrderedIter<T> {
    #[inline]
    fn read(&self, rank: usize) -> &'static T {
        match self.listed {
            Some(listed) if pool::EXISTS => listed[rank],
            _ => self.index.sorted(rank).value(),
        }
    }
}

ranked_iterator!([T] OrderedIter<T>, &'static T);

impl<T> IntoIterator for &OrderedSet<T> {
    type Item = &'static T;
    type IntoIter = OrderedIter<T>;

    #[inline]
    fn into_iter(self) -> OrderedIter<T> {
        self.iter()
    }
}

impl<T> ops::Index<usize> for OrderedSet<T> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, index: usize) -> &T {
        match self.get(index) {
            Some(entry) => entry,
            None => panic!("index {index} is past a set of {} entries", self.len()),
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for OrderedSet<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self).finish()
    }
}
