//! What records sort by.

use core::cmp::Ordering;

use super::{Key, Record};

impl<K: Key, V> Record<K, V> {
    /// Compares the keys, and then where the two entries were written.
    #[inline]
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        match self.key.cmp(&other.key) {
            Ordering::Equal => self.site.compare(&other.site),
            order => order,
        }
    }

    /// Compares the keys of two records of a map, and panics if they are equal.
    ///
    /// A sort has to compare every two records that end up side by side, so it meets any duplicate key.
    #[inline]
    pub(super) fn compare_unique(&self, other: &Self) -> Ordering {
        match self.key.cmp(&other.key) {
            Ordering::Equal => self.duplicate(other),
            order => order,
        }
    }
}
