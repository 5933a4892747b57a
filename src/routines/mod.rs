//! Runs init and fini functions in order, once each. The functions of an image form an ordered set, keyed by
//! priority.

when! { bare {
    mod firmware;
    pub use firmware::*;
} else {
    mod loaded;
    pub use loaded::*;
} }

use crate::Set;
use crate::format::{Bounds, Descriptor, Kind};

/// The init functions, or the fini functions, of one image.
type Routines = Set<RoutineRecord>;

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
/// Start-up code calls this where there is no loader: on bare metal and UEFI, once RAM is initialised.
/// Elsewhere they have run before `main`, and this does nothing.
pub fn run_init() {
    init::run_rest();
}

/// Runs the [`fini`](macro@crate::fini) functions that have not run yet, in order.
///
/// Call this where a program has no exit: on bare metal, UEFI and `wasm32-unknown-unknown`. Elsewhere it
/// runs them early, and they do not run again.
pub fn run_fini() {
    fini::run_rest();
}
