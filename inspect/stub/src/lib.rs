//! Interface stubs: what a linker needs to know of a shared library, as text or as a tiny ELF file.
//!
//! [`Interface::read`] takes ELF shared objects and IFS text. The [`Interface`] can then be filtered,
//! [compared](Interface::compare), and written as [IFS](Interface::to_ifs), [ELF](Interface::to_elf) or
//! [Apple TBD](Interface::to_tbd).
//!
//! The package `linkage-inspect` exports all of this as `linkage_inspect::stub`.
//!
//! ```
//! # mod linkage_inspect { pub use linkage_inspect_stub as stub; }
//! use linkage_inspect::stub::{Dialect, Input, Interface};
//!
//! let text = "--- !ifs-v1
//! IfsVersion: 3.0
//! Target: aarch64-linux-gnu
//! Symbols:
//!   - { Name: count, Type: Object, Size: 4 }
//! ";
//! let input = Input { name: "libdemo.ifs", bytes: text.as_bytes(), format: None };
//! let written = Interface::read(&[input], Dialect::Full, &mut Vec::new())?;
//!
//! let stub = written.to_elf(&mut Vec::new())?;
//! let input = Input { name: "libdemo.so", bytes: &stub, format: None };
//! let linked = Interface::read(&[input], Dialect::Full, &mut Vec::new())?;
//! assert!(written.compare(&linked).is_same());
//! # Ok::<(), linkage_inspect::stub::Error>(())
//! ```

// These three are public only for `linkage_inspect`, which has the same needs.
#[doc(hidden)]
pub mod debug_file;
#[doc(hidden)]
pub mod dynamic;
#[doc(hidden)]
pub mod escape;

mod dialect;
mod error;
mod formats;
mod interface;
mod keys;
mod target;

pub use dialect::Dialect;
pub use error::{Error, Warning};
pub use formats::{Input, InputFormat};
pub use interface::{
    Change, ChangedSymbol, Comparison, Filter, Interface, Pattern, Symbol, SymbolType, Value,
    VersionDefinition,
};
pub use target::{Arch, BitWidth, Endianness, Target};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
