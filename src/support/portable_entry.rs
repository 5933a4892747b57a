//! What a named entry becomes where constructors gather the sets.

use core::fmt;
use core::ops::Deref;

use crate::Set;
use crate::storage::Storage;
pub use crate::storage::portable::{Entry, Link, Registry};

/// Records that constructors run, for a set that has no declaration to do so.
pub fn open<T>(set: &Set<T>) {
    if let Storage::Registry(registry) = set.storage {
        // SAFETY: a registry is a static.
        unsafe { &*registry }.open();
    }
}

impl<T> Deref for Entry<T> {
    type Target = T;

    fn deref(&self) -> &T {
        let index = self.__linkage_link.index();
        // SAFETY: the entry is in the list that the slice was made from, at that place.
        unsafe { self.__linkage_set.as_slice().get_unchecked(index) }
    }
}

impl<T: fmt::Debug> fmt::Debug for Entry<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, formatter)
    }
}

impl<T: fmt::Display> fmt::Display for Entry<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, formatter)
    }
}

impl<T: PartialEq> PartialEq<T> for Entry<T> {
    fn eq(&self, other: &T) -> bool {
        T::eq(self, other)
    }
}
