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
    mod collect;
    mod describe;
    when! { bare { mod firmware; } else {} }
    #[doc(hidden)]
    pub mod format;
    mod gate;
    #[cfg(feature = "std")]
    mod images;
    #[cfg(windows)]
    mod kernel32;
    mod ordered;
    mod pool;
    mod routines;
    mod set;
    mod storage;
    #[cfg(windows)]
    mod windows_exit;

    pub use collect::{Collect, CollectByKey, Submitted, get};
    pub use describe::Describe;
    when! { bare { when! { arm { pub use firmware::ExceptionFrame; } else {} } } else {} }
    #[cfg(feature = "std")]
    pub use images::{Image, ImageError};
    pub use linkage_attr_macros::Describe;
    pub use ordered::{Key, Map, MapIter, OrderedIter, OrderedSet};
    pub use routines::{run_fini, run_init};
    pub use set::Set;

    /// The entries of the registry of `T`, as `&'static T`. It may be iterated as it is, or called.
    ///
    /// They come in the order of an [`OrderedSet`], or by key.
    ///
    /// ```
    /// struct Flag(&'static str);
    /// linkage::collect!(Flag);
    /// linkage::submit!(Flag("verbose"));
    ///
    /// fn main() {
    ///     for flag in linkage::iter::<Flag> {
    ///         println!("--{}", flag.0);
    ///     }
    ///     assert_eq!(linkage::iter::<Flag>().count(), 1);
    /// }
    /// ```
    ///
    /// # Panics
    /// If two entries have one key.
    #[expect(non_camel_case_types, reason = "it is the type of the value of this name")]
    pub type iter<T> = collect::Everything<T>;
    // The value. A variant's name is also a type's, which through a glob yields to the alias.
    #[doc(hidden)]
    pub use collect::value::*;
}
pub use linkage_attr_macros::{
    entry, fini, handler, init, link_dependencies, linkage, overrides, required, set,
};

/// Gives a type a registry, which [`submit!`](macro@submit) adds to and [`iter`](type@iter) reads.
///
/// Write it in the crate that defines the type. With `key = …`, a string or an integer type, each entry
/// has a key that [`get`] finds it by.
///
/// ```
/// pub struct Flag(&'static str);
/// linkage::collect!(Flag);
///
/// pub struct Route(fn());
/// linkage::collect!(Route, key = &'static str);
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! collect {
    ($ty:ty $(, $($parameters:tt)*)?) => {
        $crate::__target! { collect { $ty } { $($($parameters)*)? } }
    };
}

/// A crate may call `submit!` thousands of times, so that holds the facts itself, and does not go through
/// `__target!`. `$d` is a dollar sign.
macro_rules! define_submit {
    ($facts:tt $d:tt) => {
        /// Adds an unnamed entry to a set, or with no set to the registry of the value's type. It is an item, so it
        /// fits inside your own macros.
        ///
        /// `order =` or `key =` follows the value.
        ///
        /// ```
        /// #[linkage::set]
        /// static PORTS: linkage::Map<&'static str, u16>;
        ///
        /// linkage::submit!(PORTS, 443, key = "https");
        ///
        /// struct Flag(&'static str);
        /// linkage::collect!(Flag);
        /// linkage::submit!(Flag("verbose"));
        ///
        /// fn main() {
        ///     assert_eq!(PORTS.get("https"), Some(&443));
        ///     assert_eq!(linkage::iter::<Flag>().count(), 1);
        /// }
        /// ```
        #[macro_export]
        macro_rules! submit {
            ($d($d input:tt)*) => {
                $crate::__private::submit! { $crate $facts { $d($d input)* } }
            };
        }
    };
}
with_facts! { define_submit $ }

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
