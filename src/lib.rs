#![cfg_attr(all(doc, not(doctest)), doc = include_str!("guide/links.txt"))]
#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(feature = "std")]
extern crate std;

#[macro_use]
mod target;

#[doc(hidden)]
#[path = "support/mod.rs"]
pub mod __private;

#[cfg(doc)]
pub mod guide;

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
    when! { bare { when! { arm { pub use firmware::ExceptionFrame; } else {} } } else {
        // Users read the documentation of their own machine.
        #[cfg(doc)]
        #[path = "firmware/exception.rs"]
        mod exception;
        #[cfg(doc)]
        pub use exception::ExceptionFrame;
    } }
    #[cfg(feature = "std")]
    pub use images::{Image, ImageError};
    #[cfg_attr(doc, doc = include_str!("guide/links.txt"))]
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
    ///
    /// # Platforms
    /// As for [`collect!`].
    #[expect(non_camel_case_types, reason = "it is the type of the value of this name")]
    pub type iter<T> = collect::Everything<T>;
    // The value. A variant's name is also a type's, which through a glob yields to the alias.
    #[doc(hidden)]
    pub use collect::value::*;
}
#[cfg_attr(doc, doc = include_str!("guide/links.txt"))]
pub use linkage_attr_macros::{
    entry, fini, handler, init, link_dependencies, linkage, overrides, required, set,
};

/// Gives a type a registry, which [`submit!`](macro@submit) adds to and [`iter`](type@iter) reads.
///
/// ```
/// pub struct Flag(&'static str);
/// linkage::collect!(Flag);
/// linkage::submit!(Flag("verbose"));
///
/// pub struct Route(u16);
/// linkage::collect!(Route, key = &'static str);
/// linkage::submit!(Route(200), key = "/login");
///
/// fn main() {
///     assert!(linkage::iter::<Flag>().map(|flag| flag.0).eq(["verbose"]));
///     assert_eq!(linkage::get::<Route>("/login").unwrap().0, 200);
/// }
/// ```
///
/// Write it in the crate that defines the type. The [guide](guide::sets#registries-named-by-a-type) has all the
/// rules.
///
/// # Parameters
///
/// | Parameter | Effect |
/// |---|---|
/// | The type | Comes first. It is `Sync`. To hold an atomic or a lock, it refers to a static that does. |
/// | `key = …` | `&'static str` or an integer type. Each entry then has a key, which [`get`] finds it by. |
///
/// # Platforms
///
/// It works wherever a [`Set`] does, and [across Rust `dylib`s](guide::plugins#rust-dylibs) too.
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
        /// Adds an unnamed entry to a set, or with no set to the registry of the value's type.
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
        ///
        /// It is an item, so it fits inside your own macros. The guide's [sets](guide::sets) page has all the rules.
        ///
        /// # Parameters
        ///
        /// | Parameter | Effect |
        /// |---|---|
        /// | The set's path | Comes first. Leave it out for a type that has a [`collect!`]. |
        /// | The value | A constant expression. |
        /// | `order = …` | For an [`OrderedSet`], or a registry without keys: any `i32` constant. The default is 0. |
        /// | `key = …` | A [`Map`] needs it, and so does a registry with keys. |
        ///
        /// # Platforms
        ///
        /// It works wherever a [`Set`] does.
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
/// ```
/// # #[cfg(target_os = "linux")] {
/// linkage::vector_table! {
///     #[section = ".vector_table.interrupts"]
///     pub unsafe mod interrupts { UART, _, WATCHDOG }
/// }
///
/// assert_eq!(interrupts::VECTORS.map(|slot| slot.is_some()), [true, false, true]);
/// # }
/// ```
///
/// The table is the module's `VECTORS`, an array of `Option<unsafe extern "C" fn()>`. A vector without a handler
/// goes to the `default` one, or else spins. The [guide](guide::firmware#your-own-vector-tables) has all the rules.
///
/// # Parameters
///
/// | Part | Effect |
/// |---|---|
/// | `#[section = "…"]` | Required. The linker script puts this section where the CPU looks. It holds one table. |
/// | `unsafe` | Required. You vouch that no vector preempts itself or runs on two cores at once, that the handler of one that cannot be masked keeps off what critical sections guard, and that nothing else uses the vectors' names as symbols. |
/// | A name | A vector, and its symbol. |
/// | `_` | A reserved slot, which holds zero. |
///
/// # Platforms
///
/// It needs an ELF target with stable assembly. A Cortex-M enters a slot directly. On a CPU such as RISC-V, the
/// runtime's trap entry saves the registers and calls through `VECTORS`.
#[macro_export]
macro_rules! vector_table {
    ($($tables:tt)*) => {
        $crate::__target! { vectors { $($tables)* } }
    };
}
