//! Runs init and fini functions in order, once each. The functions of an image form an ordered set, keyed by
//! priority.

when! { bare {
    mod firmware;
    pub use firmware::*;
} else {
    mod loaded;
    pub use loaded::*;
} }

use core::cmp::Ordering;

use crate::Set;
use crate::format::{Bounds, Descriptor, Kind};
use crate::ordered::SortKey;

/// The init functions, or the fini functions, of one image.
type Routines = Set<RoutineRecord>;

impl SortKey for Turn {
    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        self.priority.cmp(&other.priority)
    }
}

/// The descriptor at `this` of a table of `kind`.
pub const fn table_descriptor(this: *const Descriptor, kind: Kind, bounds: Bounds) -> Descriptor {
    Descriptor {
        this,
        kind,
        element_size: size_of::<Routine>(),
        element_align: align_of::<Routine>(),
        key: <i32 as crate::Describe>::TYPE,
        record: RoutineRecord::LAYOUT,
        bounds,
        ..Descriptor::BLANK
    }
}

/// Runs the [`init`](macro@crate::init) functions that have not run yet, in order.
///
/// ```
/// use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
///
/// static STARTS: AtomicU32 = AtomicU32::new(0);
///
/// #[linkage::init(unsafe)]
/// fn start_clock() {
///     STARTS.fetch_add(1, Relaxed);
/// }
///
/// fn main() {
///     linkage::run_init();
///     assert_eq!(STARTS.load(Relaxed), 1);
/// }
/// ```
///
/// # Platforms
/// Start-up code calls this where there is no loader: on bare metal and UEFI, once RAM is initialised.
/// Elsewhere they have run before `main`, and this does nothing.
pub fn run_init() {
    init::run_rest();
}

/// Runs the [`fini`](macro@crate::fini) functions that have not run yet, in order.
///
/// ```
/// use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
///
/// static FLUSHED: AtomicBool = AtomicBool::new(false);
///
/// #[linkage::fini(unsafe)]
/// fn flush() {
///     FLUSHED.store(true, Relaxed);
/// }
///
/// fn main() {
///     linkage::run_fini();
///     assert!(FLUSHED.load(Relaxed));
/// }
/// ```
///
/// # Platforms
/// Call this [where a program has no exit](crate::guide::init#where-nothing-calls-them), as on bare metal, UEFI and
/// `wasm32-unknown-unknown`. Elsewhere it runs them early, and they do not run again.
pub fn run_fini() {
    fini::run_rest();
}
