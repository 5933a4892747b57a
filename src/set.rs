//! The plain set.

use core::marker::PhantomData;
use core::ops::Deref;
use core::{fmt, slice};

use crate::format::Descriptor;
use crate::storage::Storage;
use crate::storage::section::position;

/// Entries from anywhere in the program, which the linker lays side by side.
///
/// Declare one with [`set`](macro@crate::set), and add to it with [`entry`](crate::entry) or
/// [`submit!`](crate::submit). It dereferences to a slice, in no promised order. `T` is `Sync` and not zero-sized.
///
/// ```
/// #[linkage::set]
/// static PORTS: linkage::Set<u16>;
///
/// #[linkage::entry(PORTS)]
/// static HTTP: u16 = 80;
/// linkage::submit!(PORTS, 443);
///
/// fn main() {
///     assert!(PORTS.contains(&443));
///     assert_eq!(PORTS[PORTS.index_of(&HTTP).unwrap()], 80);
/// }
/// ```
///
/// The guide's [sets](crate::guide::sets) page has all the rules.
///
/// # Platforms
/// - On wasm, [constructors gather the entries](crate::guide::platforms#the-portable-back-end).
/// - On bare metal they are in flash, so `T` cannot have interior mutability.
/// - On systems [that can only place items](crate::guide::platforms#classes-of-target), such as ESP-IDF and AVR,
///   this crate has no types.
pub struct Set<T: 'static> {
    pub(crate) storage: Storage,
    #[cfg(feature = "std")]
    pub(crate) descriptor: *const Descriptor,
    element: PhantomData<fn(T) -> T>,
}

// SAFETY: a set hands out only shared references to its entries.
unsafe impl<T: Sync> Sync for Set<T> {}

impl<T> Set<T> {
    /// # Safety
    /// `storage` holds only values of `T`, which is not zero-sized, and `descriptor` describes it.
    #[doc(hidden)]
    #[inline(always)]
    pub const unsafe fn __new(storage: Storage, descriptor: *const Descriptor) -> Self {
        let _ = descriptor;
        Self {
            storage,
            #[cfg(feature = "std")]
            descriptor,
            element: PhantomData,
        }
    }

    #[doc(hidden)]
    pub const fn __elements(&self) -> &Self {
        self
    }

    when! { bare {} else {
        #[doc(hidden)]
        pub const fn __bounds(&self) -> crate::format::Bounds {
            self.storage.bounds()
        }
    } }

    #[cfg(feature = "std")]
    #[doc(hidden)]
    pub const fn __descriptor(&self) -> *const Descriptor {
        self.descriptor
    }

    /// The entries.
    #[inline]
    #[must_use]
    pub fn as_slice(&self) -> &'static [T] {
        // SAFETY: `__new` was promised that the storage holds values of `T`.
        unsafe { self.storage.entries() }
    }

    /// The position of `entry` in the slice, found by its address; `None` if it is not in this set.
    #[inline]
    #[must_use]
    pub fn index_of(&self, entry: &T) -> Option<usize> {
        position(self.as_slice(), entry).or_else(|| self.storage.index_of_copy(entry))
    }
}

impl<T> Deref for Set<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T> AsRef<[T]> for Set<T> {
    #[inline]
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> IntoIterator for &Set<T> {
    type Item = &'static T;
    type IntoIter = slice::Iter<'static, T>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.as_slice().iter()
    }
}

impl<T: fmt::Debug> fmt::Debug for Set<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_slice().fmt(formatter)
    }
}
