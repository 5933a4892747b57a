//! Sets that the linker gathers on bare metal.
//!
//! A stock linker script does not name a set's section, so that becomes an output section, whose bounds the linker
//! defines. A script that places it elsewhere sorts it between two markers instead, and those bounds are null.

use super::section::{self, opaque};
use crate::format::Bounds;

/// The linker's bounds, and then the markers.
#[derive(Clone, Copy)]
pub struct Storage([[*const u8; 2]; 2]);

impl Storage {
    /// The entries are those within `bounds`.
    pub const fn section(bounds: Bounds) -> Self {
        Self([
            [bounds.start, bounds.stop],
            [bounds.half_start, bounds.half_stop],
        ])
    }

    /// The optimiser takes no symbol for null, and on some CPUs code cannot form that address from a symbol. So
    /// this reads the bounds from memory.
    #[inline]
    fn bounds(&self) -> Bounds {
        // SAFETY: it is the same pointer.
        let Self(pairs) = unsafe { &*opaque((&raw const *self).cast()).cast() };
        let ([start, stop], [before, after]) =
            (pairs[usize::from(pairs[0][1].is_null())], self.0[1]);
        Bounds::new(start, stop, start, before, after)
    }

    /// # Safety
    /// The storage holds only values of `T`.
    #[inline]
    pub(crate) unsafe fn entries<T>(&self) -> &'static [T] {
        // SAFETY: the caller's promise.
        unsafe { section::entries(&self.bounds()) }
    }

    /// The index of an entry that the slice holds a copy of.
    #[inline]
    pub(crate) fn index_of_copy<T>(&self, entry: &T) -> Option<usize> {
        section::index_of_copy(&self.bounds(), entry)
    }
}
