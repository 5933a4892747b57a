//! Doing something once without ever waiting, so that it is safe in an interrupt handler.

#[cfg(not(target_has_atomic = "8"))]
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::{AtomicBool, Ordering};

/// Lets at most one caller through.
pub struct Gate {
    closed: AtomicBool,
    #[cfg(not(target_has_atomic = "8"))]
    entrant: AtomicUsize,
}

impl Gate {
    /// An open gate.
    #[expect(clippy::new_without_default, reason = "only statics hold this")]
    pub const fn new() -> Self {
        Self {
            closed: AtomicBool::new(false),
            #[cfg(not(target_has_atomic = "8"))]
            entrant: AtomicUsize::new(0),
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Acquire)
    }

    /// Whether the caller is the one.
    #[cfg(target_has_atomic = "8")]
    pub fn enter(&self) -> bool {
        !self.closed.swap(true, Ordering::AcqRel)
    }

    /// Lamport's splitter, which needs only loads and stores. Among nested interrupts exactly one
    /// caller enters. Two cores or time-sliced threads that tie may both be turned away.
    #[cfg(not(target_has_atomic = "8"))]
    pub fn enter(&self) -> bool {
        use Ordering::SeqCst;

        // Callers that overlap in time have different stack addresses.
        let local = 0_u8;
        let me = core::hint::black_box(&raw const local).addr();
        // Leaving before the store below keeps a latecomer from turning the first caller away.
        if self.closed.load(SeqCst) {
            return false;
        }
        self.entrant.store(me, SeqCst);
        if self.closed.load(SeqCst) {
            return false;
        }
        self.closed.store(true, SeqCst);
        self.entrant.load(SeqCst) == me
    }
}

/// Whether something that is built on first use is ready.
pub(crate) struct Lazy {
    gate: Gate,
    ready: AtomicBool,
}

impl Lazy {
    pub(crate) const fn new() -> Self {
        Self {
            gate: Gate::new(),
            ready: AtomicBool::new(false),
        }
    }

    /// Builds it if no one has begun to. `false` means that someone else is still at it.
    #[inline]
    pub(crate) fn ensure(&self, build: impl FnOnce()) -> bool {
        self.ready.load(Ordering::Acquire) || self.build(build)
    }

    #[cold]
    #[inline(never)]
    fn build(&self, build: impl FnOnce()) -> bool {
        let Some(building) = self.begin() else {
            return self.ready.load(Ordering::Acquire);
        };
        build();
        core::mem::forget(building);
        self.ready.store(true, Ordering::Release);
        true
    }

    /// The right to build, unless someone else has it.
    pub(crate) fn begin(&self) -> Option<Building<'_>> {
        self.gate.enter().then(|| Building(&self.gate))
    }
}

/// A build that panics drops this and is tried again, so that every use reports the fault.
pub(crate) struct Building<'a>(&'a Gate);

impl Drop for Building<'_> {
    fn drop(&mut self) {
        self.0.closed.store(false, Ordering::SeqCst);
    }
}
