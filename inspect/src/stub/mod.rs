//! Interface stubs: what a linker needs to know of a shared library, as text or as a tiny ELF file.
//!
//! [`Interface::read`] takes ELF shared objects and IFS text. The [`Interface`] can then be filtered,
//! [compared](Interface::compare), and written as [IFS](Interface::to_ifs), [ELF](Interface::to_elf) or
//! [Apple TBD](Interface::to_tbd).
//!
//! ```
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

mod aliases;
mod compare;
mod elf;
mod error;
mod filter;
mod ifs;
mod input;
mod interface;
mod merge;
mod scalar;
mod symbol;
mod target;
mod tbd;

pub use compare::{Change, ChangedSymbol, Comparison};
pub use error::{Error, Warning};
pub use filter::{Filter, Pattern};
pub use input::{Input, InputFormat};
pub use interface::{Dialect, Interface, VersionDefinition};
pub use symbol::{Symbol, SymbolType, Value};
pub use target::{Arch, BitWidth, Endianness, Target};
