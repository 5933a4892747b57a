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

    /// Whether someone has entered. Unlike trying to, it leaves the gate's cache line shared.
    #[inline]
    pub(crate) fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Relaxed)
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

/// Something that one caller at a time may use. Those that are turned away must do without it.
pub(crate) struct Lease(Gate);

impl Lease {
    pub(crate) const fn new() -> Self {
        Self(Gate::new())
    }

    when! { microcontroller {} else {
        pub(crate) const fn never_free() -> Self {
            let mut gate = Gate::new();
            gate.closed = AtomicBool::new(true);
            Self(gate)
        }
    } }

    /// The right to use it, unless someone else has that.
    pub(crate) fn take(&self) -> Option<Held<'_>> {
        self.0.enter().then(|| Held(&self.0))
    }
}

/// Gives a [`Lease`] back when it is dropped.
pub(crate) struct Held<'a>(&'a Gate);

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.0.closed.store(false, Ordering::SeqCst);
    }
}

/// Whether something that is built on first use is ready.
///
/// Every caller that finds it unready builds it, so none depends on another that may never run again.
/// Builds may therefore overlap, with each other and with readers, and must all store the same values.
pub(crate) struct Lazy(AtomicBool);

impl Lazy {
    pub(crate) const fn new() -> Self {
        Self(AtomicBool::new(false))
    }

    #[inline]
    pub(crate) fn is_ready(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }

    /// A build that panics is tried again, so that every use reports the fault.
    #[inline]
    pub(crate) fn ensure(&self, build: impl FnOnce()) {
        if !self.is_ready() {
            self.build(build);
        }
    }

    #[cold]
    #[inline(never)]
    fn build(&self, build: impl FnOnce()) {
        build();
        self.0.store(true, Ordering::Release);
    }
}
