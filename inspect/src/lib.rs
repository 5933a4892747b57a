//! Reads linkage's sets, init functions and weak defaults out of a binary without running it.
//!
//! ```no_run
//! use linkage_inspect::Image;
//!
//! let image = Image::open("target/debug/app")?;
//! let catalog = image.catalog()?;
//! for routine in catalog.init(&image)? {
//!     println!("{} runs before main", routine.path);
//! }
//! let tests = catalog.find("TESTS")?.contents(&image)?;
//! for entry in tests.entries() {
//!     println!("{}", entry?.value);
//! }
//! # Ok::<(), linkage_inspect::Error>(())
//! ```
//!
//! An [`Image`] is an ELF, PE or Mach-O file with its relocations applied. Everything else reads through
//! [`Memory`], so it works on any address space. The input is not trusted: a damaged file gives an
//! [`Error`], and [`limits`] bound the work that a file can cause.

pub mod check;
pub mod debugger;
pub mod input;
pub mod limits;
pub mod notes;
pub mod process;
pub mod project;
pub mod text;
pub mod types;
pub mod value;

mod budget;
mod error;
mod image;
mod memory;
mod origin;
mod presence;
mod record;
mod sets;
mod summary;

pub use error::{Error, Result};
pub use image::{Definition, Format, Image, Replaceable, SectionDump};
pub use linkage::format::{Kind, Shape, Source};
#[doc(inline)]
pub use linkage_inspect_stub as stub;
pub use memory::{Abi, Memory, Symbol};
pub use notes::Notes;
pub use origin::Origin;
pub use sets::{Catalog, Contents, Entry, Key, Registration, Routine, Set, layout};
pub use summary::{Piece, Summary};
pub use value::Value;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
