//! What generated code calls. It changes in any release, and using it by hand can be unsound.

mod placement;

pub use linkage_attr_macros::{__linkage_0_1, expand, first_entry, submit};
pub use placement::*;

if_supported! {
    mod declared;
    mod sets;
    when! { portable { mod portable_entry; pub use portable_entry::*; } else {} }

    pub use declared::*;
    when! { wasi { pub use linkage_attr_wasi::is_command; } else {} }
    pub use sets::*;

    pub use crate::collect::submit::{Submission, Typed, by_key, in_order};
    pub use crate::collect::{CollectInOrder, TypeRegistry, RegistryState, table as submitted};
    when! { bare { pub use crate::firmware::support::*; } else {} }
    pub use crate::describe::support::*;
    pub use crate::gate::Gate;
    pub use crate::ordered::{OrderedState, Slots};
    pub use crate::routines::{RoutineRecord, fini, init, routine_record, table_descriptor};
    pub use crate::storage::Storage;
    #[cfg(windows)]
    pub use crate::windows_exit::{TlsCallback, on_thread};
    pub use crate::storage::section::{EmptyMarker, Marker};
}
