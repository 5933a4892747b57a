//! What generated code calls. It changes in any release, and using it by hand can be unsound.

mod declared;
mod placement;
#[cfg(any(target_family = "wasm", miri, linkage_portable))]
mod portable_entry;
mod sets;

pub use declared::*;
pub use linkage_attr_macros::{__linkage_0_1, expand};
pub use placement::*;
pub use sets::*;
when! { portable { pub use portable_entry::*; } else {} }

pub use crate::describe::support::*;
pub use crate::gate::Gate;
pub use crate::ordered::{IndexState, Slots};
pub use crate::routines::{Routine, RoutineRecord, fini, init};
pub use crate::storage::Storage;
pub use crate::storage::section::{EmptyMarker, Marker};
