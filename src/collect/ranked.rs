//! Reads a registry through the index of the table, on targets that have no pool and no libraries.

use core::ops::Range;
use core::ptr::NonNull;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use super::TypeRegistry;
use super::table::{self, HOME};
use crate::gate::Lazy;

/// Remembers where one registry's records are in the table's order.
pub struct RegistryState {
    found: Lazy,
    start: AtomicUsize,
    end: AtomicUsize,
}

impl RegistryState {
    /// The state of a registry that has not been read.
    #[expect(clippy::new_without_default, reason = "only statics hold this")]
    pub const fn new() -> Self {
        Self {
            found: Lazy::new(),
            start: AtomicUsize::new(0),
            end: AtomicUsize::new(0),
        }
    }

    fn find(&self, registry: u64) {
        let (index, Range { start, end }) = (HOME.index(), HOME.ranks(registry));
        for rank in start + 1..end {
            table::refuse_clash(index.sorted(rank - 1), index.sorted(rank));
        }
        self.start.store(start, Relaxed);
        self.end.store(end, Relaxed);
    }
}

/// The addresses of the values of one registry. It is not generic, so all types share its code.
#[derive(Clone)]
pub(super) struct Walk {
    ranks: Range<usize>,
}

impl Walk {
    /// It panics if two records have one key.
    ///
    /// # Safety
    /// `registry` is some type's `Collect::__REGISTRY`.
    #[inline]
    pub(super) unsafe fn new(registry: TypeRegistry) -> Self {
        // SAFETY: the caller's promise.
        let state = unsafe { &*registry.state };
        state.found.ensure(|| state.find(registry.tag));
        Self {
            ranks: state.start.load(Relaxed)..state.end.load(Relaxed),
        }
    }

    #[inline]
    pub(super) fn next(&mut self) -> Option<NonNull<()>> {
        Some(HOME.index().sorted(self.ranks.next()?).address())
    }

    pub(super) fn size_hint(&self) -> (usize, Option<usize>) {
        self.ranks.size_hint()
    }
}
