//! Everything that depends on the target. The procedural macros run on the host, so they leave each such
//! choice to a macro of one of the modules below.
//!
//! The first `path` whose condition holds picks a module's file. All files of a module define the same
//! macros. This crate has no path to one that `one_span` has rewritten, so those come by `macro_use`.

// The attributes after the first that applies go unused, which is the point.
#![allow(unused_attributes)]

/// The object format: section names, bounds, constructors and the spelling of directives.
#[cfg_attr(target_family = "wasm", path = "wasm.rs")]
#[cfg_attr(target_vendor = "apple", path = "macho.rs")]
#[cfg_attr(any(target_os = "windows", target_os = "uefi"), path = "coff.rs")]
#[cfg_attr(all(target_os = "none", not(target_arch = "bpf")), path = "bare.rs")]
#[cfg_attr(
    any(
        target_os = "linux",
        target_os = "android",
        target_os = "freebsd",
        target_os = "netbsd",
        target_os = "openbsd",
        target_os = "dragonfly",
        target_os = "illumos",
        target_os = "solaris",
        target_os = "fuchsia",
    ),
    path = "elf.rs"
)]
#[path = "unknown.rs"]
#[macro_use]
pub(crate) mod format;

/// Whether every supported Rust has stable assembly for the CPU.
#[cfg_attr(miri, path = "no_assembler.rs")]
#[cfg_attr(
    any(
        target_arch = "x86",
        target_arch = "x86_64",
        target_arch = "arm",
        target_arch = "aarch64",
        target_arch = "arm64ec",
        target_arch = "riscv32",
        target_arch = "riscv64",
        target_arch = "loongarch64",
        target_arch = "s390x",
    ),
    path = "assembler.rs"
)]
#[path = "no_assembler.rs"]
#[macro_use]
pub(crate) mod assembler;

/// Who gathers a set's entries: the linker, or constructors.
#[cfg_attr(
    any(target_family = "wasm", miri, linkage_portable),
    path = "portable.rs"
)]
#[path = "linked.rs"]
pub(crate) mod collector;

/// Whether a loader fills every section, or the program runs from flash.
#[cfg_attr(
    all(target_os = "none", not(target_family = "wasm")),
    path = "flash.rs"
)]
#[path = "loaded.rs"]
pub(crate) mod memory;

/// How to list the loaded images.
#[cfg(feature = "std")]
#[cfg_attr(target_vendor = "apple", path = "loader/apple.rs")]
#[cfg_attr(windows, path = "loader/windows.rs")]
#[cfg_attr(
    all(
        unix,
        not(any(target_family = "wasm", target_os = "fuchsia", target_os = "openbsd"))
    ),
    path = "loader/elf.rs"
)]
#[path = "loader/none.rs"]
pub(crate) mod loader;

/// Whether sets announce themselves, and the loader can be asked for them.
#[cfg(feature = "std")]
pub(crate) const FINDS_IMAGES: bool = loader::EXISTS && collector::IS_LINKED && assembler::EXISTS;

pub(crate) mod section;

pub(crate) mod support {
    pub use super::collector::support::*;
    pub use super::section::Marker;
    pub use __claim_in_block as claim_in_block;
}
