//! What a named entry becomes where constructors gather the sets.

use core::fmt;
use core::ops::Deref;

use crate::Set;
use crate::storage::Storage;
pub use crate::storage::portable::{Link, Registry};

/// Records that constructors run, for a set that has no declaration to do so.
pub fn open<T>(set: &Set<T>) {
    if let Storage::Registry(registry) = set.storage {
        // SAFETY: a registry is a static.
        unsafe { &*registry }.open();
    }
}

/// An entry of a plain set on the portable back end. It dereferences to the element.
///
/// The odd names keep these fields from hiding the element's.
pub struct Entry<T: 'static> {
    #[doc(hidden)]
    pub __linkage_value: T,
    #[doc(hidden)]
    pub __linkage_set: &'static Set<T>,
    #[doc(hidden)]
    pub __linkage_link: Link,
}

impl<T> Entry<T> {
    #[doc(hidden)]
    pub fn __register(entry: &'static Self) {
        let (storage, value) = (
            &entry.__linkage_set.storage,
            &raw const entry.__linkage_value,
        );
        entry.__linkage_link.join(storage, value.cast());
    }
}

impl<T> Deref for Entry<T> {
    type Target = T;

    fn deref(&self) -> &T {
        let index = self.__linkage_link.index();
        &self.__linkage_set.as_slice()[index]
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
