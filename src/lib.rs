#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(feature = "std")]
extern crate std;

#[macro_use]
mod target;

#[doc(hidden)]
#[path = "support/mod.rs"]
pub mod __private;

if_supported! {
    mod describe;
    #[doc(hidden)]
    pub mod format;
    mod gate;
    #[cfg(feature = "std")]
    mod images;
    mod ordered;
    mod routines;
    mod set;
    mod storage;
    #[cfg(windows)]
    mod windows_exit;

    pub use describe::Describe;
    #[cfg(feature = "std")]
    pub use images::{Image, ImageError};
    pub use linkage_attr_macros::Describe;
    pub use ordered::{Key, Map, MapIter, OrderedIter, OrderedSet};
    pub use routines::{run_fini, run_init};
    pub use set::Set;
}
pub use linkage_attr_macros::{
    entry, fini, handler, init, link_dependencies, linkage, overrides, required, set,
};

/// Adds an unnamed entry to a set. It is an item, so it fits inside your own macros.
///
/// `order =` or `key =` follows the value.
///
/// ```
/// #[linkage::set]
/// static PORTS: linkage::Map<&'static str, u16>;
///
/// linkage::submit!(PORTS, 443, key = "https");
///
/// fn main() {
///     assert_eq!(PORTS.get("https"), Some(&443));
/// }
/// ```
pub use linkage_attr_macros::submit;

/// Declares a table of interrupt vectors, each of which a [`handler`] anywhere in the program may take.
///
/// `_` is a reserved slot. The table itself is the module's `VECTORS`. With `unsafe` you vouch that no
/// vector preempts itself or runs on two cores at once, and that nothing else uses the vectors' names as
/// symbols.
///
/// ```
/// # #[cfg(target_os = "linux")]
/// linkage::vector_table! {
///     #[section = ".vector_table.exceptions"]
///     pub unsafe mod exceptions { NMI, HARD_FAULT, _, SYS_TICK }
/// }
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! vector_table {
    ($($tables:tt)*) => {
        $crate::__target! { vectors { $($tables)* } }
    };
}

/// Compiles and runs the Rust examples of the manual.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($page:ident)*) => {$(
            #[doc = include_str!(concat!("../docs/", stringify!($page), ".md"))]
            mod $page {}
        )*};
    }
    pages!(firmware init inspect migrating overriding placement plugins sets);
}
