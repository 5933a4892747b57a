//! One number of an index.

use core::sync::atomic::{self, Ordering::Relaxed};

#[cfg(target_pointer_width = "64")]
type Atomic = atomic::AtomicU32;
#[cfg(not(target_pointer_width = "64"))]
type Atomic = atomic::AtomicUsize;

/// Relaxed accesses are enough, because the index's [`Lazy`](crate::gate::Lazy) lets readers in only after a
/// builder's last write.
pub(crate) struct Slot(Atomic);

impl Slot {
    pub(crate) const fn new() -> Self {
        Self(Atomic::new(0))
    }

    #[inline]
    pub(crate) fn get(&self) -> usize {
        self.0.load(Relaxed) as _
    }

    #[inline]
    pub(crate) fn set(&self, number: usize) {
        self.0.store(number as _, Relaxed);
    }
}
