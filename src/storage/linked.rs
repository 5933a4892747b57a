//! Sets that the linker gathers into a section.

use super::section;
use crate::format::Bounds;

/// Where a set's entries are.
#[derive(Clone, Copy)]
pub struct Storage(Bounds);

impl Storage {
    /// The entries are those within `bounds`.
    #[inline(always)]
    pub const fn section(bounds: Bounds) -> Self {
        Self(bounds)
    }

    pub(crate) const fn bounds(&self) -> Bounds {
        self.0
    }

    /// # Safety
    /// The storage holds only values of `T`.
    #[inline]
    pub(crate) unsafe fn entries<T>(&self) -> &'static [T] {
        // SAFETY: the caller's promise.
        unsafe { section::entries(&self.0) }
    }

    /// The index of an entry that the slice holds a copy of.
    #[inline]
    pub(crate) fn index_of_copy<T>(&self, entry: &T) -> Option<usize> {
        section::index_of_copy(&self.0, entry)
    }
}
