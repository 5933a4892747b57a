//! Tells `linkage` whether a WASI module is a command. Use it through that crate.
//!
//! That takes a weak reference, which stable Rust cannot write for wasm. So it is in `start.s`, and this
//! package ships the result. A package of its own spares every other target the build script.
#![no_std]
#![cfg(target_os = "wasi")]

/// Whether the module has a `_start`, and so an exit.
pub fn is_command() -> bool {
    unsafe extern "C" {
        // SAFETY: `start.s` defines it as one constant word.
        safe static linkage_start: usize;
    }
    linkage_start != 0
}
