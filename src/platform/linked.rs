//! Sets that the linker gathers into a section.

use super::{format, section};
use crate::format::Bounds;

pub(crate) mod support {
    pub use super::Storage;
    /// Makes a second entry with a literal key fail the build.
    pub use __claim_in_block as claim_key;
    /// Adds a static to a plain set: `place [head] name [type] value [set] site`.
    pub use __in_section as element;
    // What an entry without `order` or `key` calls back.
    crate::__by_format! {
        elf { pub use __elf_entry as plain_entry; } bare { pub use __elf_entry as plain_entry; }
        coff { pub use __entry as plain_entry; } macho { pub use __entry as plain_entry; } wasm {}
    }
}

#[cfg(feature = "std")]
pub(super) const IS_LINKED: bool = true;

/// Where a set's entries are.
#[derive(Clone, Copy)]
pub struct Storage(pub Bounds);

impl Storage {
    /// What readers are told.
    pub const fn bounds(&self) -> Bounds {
        self.0
    }

    /// # Safety
    /// `__storage!` made it for `T`.
    #[inline]
    pub(crate) unsafe fn entries<T>(&self) -> &'static [T] {
        // SAFETY: the caller's promise.
        unsafe { section::entries(&self.0) }
    }

    /// The index of an entry that the slice holds a copy of.
    #[inline]
    pub(crate) fn index_of_copy<T>(&self, entry: &T) -> Option<usize> {
        format::index_of_copy(&self.0, entry)
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __storage {
    ($place:tt, $element:ty) => {
        $crate::__private::Storage($crate::__bounds!($place, $element))
    };
}

/// The address of the element that the entry `$name` is.
#[doc(hidden)]
#[macro_export]
macro_rules! __entry_address {
    ($place:tt $name:ident) => {
        &raw const $name
    };
}

/// Runs `$items` only where the linker gathers sets.
#[doc(hidden)]
#[macro_export]
macro_rules! __if_linked {
    ($($items:tt)*) => { $($items)* };
}

/// The init or fini functions of the image in which this expands.
#[doc(hidden)]
#[macro_export]
macro_rules! __routines {
    ($kind:ident $shared:ident) => {
        $crate::__routines_here!($kind $shared)
    };
}

/// The suffix of the first constructors that may see everything set up.
#[doc(hidden)]
#[macro_export]
macro_rules! __first_priority {
    () => {
        $crate::__first_priority_after_overrides!()
    };
}
