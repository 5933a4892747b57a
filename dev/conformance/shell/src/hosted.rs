//! Systems with the standard library, whose loader or C runtime calls init and fini functions.

extern crate std;

use core::ffi::{c_char, c_int};

pub fn print(text: &str) {
    std::print!("{text}");
}

/// A program's entry point, and the function that a library's host calls.
#[unsafe(no_mangle)]
extern "C" fn main(_count: c_int, _arguments: *const *const c_char) -> c_int {
    crate::conformance_main();
    0
}
