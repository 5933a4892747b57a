//! What records sort by.

use core::cmp::Ordering;
use core::fmt::Debug;

use super::{Key, Record};

/// The part of a record that it sorts by first.
pub trait SortKey {
    fn compare(&self, other: &Self) -> Ordering;

    /// What to call it, if two records must not share it.
    fn shown(&self) -> &dyn Debug {
        &()
    }
}

impl<K: Key> SortKey for K {
    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    fn shown(&self) -> &dyn Debug {
        self
    }
}

impl<K: SortKey, V> Record<K, V> {
    /// Compares the keys, and then where the two entries were written.
    #[inline]
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        match self.key.compare(&other.key) {
            Ordering::Equal => self.site.compare(&other.site),
            order => order,
        }
    }

    /// Compares the keys of two records of a map, and panics if they are equal.
    ///
    /// A sort has to compare every two records that end up side by side, so it meets any duplicate key.
    #[inline]
    pub(super) fn compare_unique(&self, other: &Self) -> Ordering {
        match self.key.compare(&other.key) {
            Ordering::Equal => self.duplicate(other),
            order => order,
        }
    }
}
