//! Systems for which the tests have `core` and the C library, but no standard library.

use core::ffi::{c_char, c_int};
use core::panic::PanicInfo;

#[link(name = "c")]
unsafe extern "C" {
    fn write(file: c_int, bytes: *const u8, count: usize) -> isize;
    safe fn abort() -> !;
}

pub fn print(text: &str) {
    // SAFETY: the pointer and the length come from one string.
    unsafe { write(1, text.as_ptr(), text.len()) };
}

#[cfg_attr(target_os = "wasi", unsafe(export_name = "__main_argc_argv"))]
#[cfg_attr(not(target_os = "wasi"), unsafe(no_mangle))]
extern "C" fn main(_count: c_int, _arguments: *const *const c_char) -> c_int {
    crate::conformance_main();
    0
}

#[panic_handler]
fn panic(panic: &PanicInfo<'_>) -> ! {
    crate::println!("{panic}");
    abort()
}

/// The precompiled `core` refers to this, though nothing unwinds.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}

/// A library has no exit, so its host says when it is done.
#[cfg(target_os = "wasi")]
mod exports {
    #[unsafe(no_mangle)]
    extern "C" fn run() {
        crate::conformance_main();
    }

    #[unsafe(no_mangle)]
    extern "C" fn finish() {
        linkage::run_fini();
    }
}
