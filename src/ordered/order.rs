//! What records sort by.

use core::cmp::Ordering;
use core::fmt;

use super::{Key, Record};

/// The part of a record that it sorts by first.
pub trait SortKey {
    fn compare(&self, other: &Self) -> Ordering;

    /// Writes what to call it, if two records must not share it.
    fn show(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl<K: Key> SortKey for K {
    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    fn show(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        K::write(*self, formatter)
    }
}

/// Where a record was written, which decides between equal keys.
pub trait TieBreak {
    fn compare(&self, other: &Self) -> Ordering;

    /// Ends the message that says that the two have one key.
    fn show_both(&self, _other: &Self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("; `linkage check` shows where")
    }
}

impl<K: SortKey, V, S: TieBreak> Record<K, V, S> {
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

    #[cold]
    pub(crate) fn duplicate(&self, other: &Self) -> ! {
        panic!("{}", self.duplicate_message(other))
    }

    pub(crate) fn duplicate_message<'a>(&'a self, other: &'a Self) -> impl fmt::Display + 'a {
        Duplicate(self, other)
    }
}

/// Says that two entries have one key.
struct Duplicate<'a, R>(&'a R, &'a R);

impl<K: SortKey, V, S: TieBreak> fmt::Display for Duplicate<'_, Record<K, V, S>> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the key ")?;
        self.0.key.show(formatter)?;
        formatter.write_str(" is registered twice in one map")?;
        self.0.site.show_both(&self.1.site, formatter)
    }
}
