//! Mach-O programs that are compiled once, linked in several ways, and run under `dev/macho-loader`.
//!
//! ```
//! let objects = Objects::build(Cpu::Arm64, Build::of_folder("dev/conformance/app"));
//! for link in Link::ALL {
//!     let output = Cpu::Arm64.run(&objects.link(link), &[]);
//! }
//! ```

mod link;
mod loader;
mod sdk;

use std::path::PathBuf;

pub use link::{Fixups, Link, Linker, Objects};

use crate::{Toolchain, tools_folder};

/// A CPU that macOS runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    /// Intel's.
    X86_64,
    /// Apple's own.
    Arm64,
}

impl Cpu {
    /// Both.
    pub const ALL: [Self; 2] = [Self::X86_64, Self::Arm64];

    /// rustc's name for macOS on it.
    pub fn tuple(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64-apple-darwin",
            Self::Arm64 => "aarch64-apple-darwin",
        }
    }
}

/// The cross toolchain's folder for one target.
fn rustlib(tuple: &str) -> PathBuf {
    tools_folder(Toolchain::Cross.name())
        .join("lib/rustlib")
        .join(tuple)
}
