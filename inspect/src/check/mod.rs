//! Finds what crates registered in vain, and what else a link got wrong without a word.
//!
//! [`check_build`] builds a cargo project, and so finds the dependencies that rustc never loaded and those that
//! register with another copy of a package. [`check_file`] finds what a C linker left in a static library. Both
//! also report duplicate keys, several overrides, and firmware that a linker script misplaced. [`Allowances`]
//! take out the findings that a project intends.

mod allowances;
mod archive;
mod cargo;
mod dylibs;
mod error;
mod firmware;
mod kept;
mod linked;
mod matching;
mod objects;
mod older_copies;
mod registry;
mod report;
mod static_libraries;

pub use allowances::{Allowance, Allowances, Finding};
pub use cargo::{check_build, run_as_rustc_wrapper};
pub use error::Error;
pub use firmware::{Misplaced, Problem};
pub use report::{Cause, Conflict, Copies, Crate, Duplicate, Entries, Import, Missing, Report};
pub use static_libraries::{check_file, check_in_memory};
