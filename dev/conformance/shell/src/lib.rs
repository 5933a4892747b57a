//! Entry, printing and exit: the only part of the conformance program that knows its target.

#![no_std]

use core::fmt::{self, Write};

#[cfg_attr(target_os = "none", path = "bare_metal.rs")]
#[cfg_attr(target_os = "uefi", path = "uefi.rs")]
#[cfg_attr(
    any(
        target_os = "wasi",
        target_os = "emscripten",
        all(target_os = "linux", any(target_env = "musl", target_arch = "x86"))
    ),
    path = "c_library.rs"
)]
#[cfg_attr(all(target_family = "wasm", target_os = "unknown"), path = "wasm.rs")]
#[cfg_attr(all(windows, target_env = "msvc"), path = "msvc.rs")]
#[cfg_attr(
    any(
        all(target_os = "linux", target_env = "gnu", not(target_arch = "x86")),
        target_os = "macos",
        all(windows, target_env = "gnu")
    ),
    path = "hosted.rs"
)]
mod system;

/// Names the program's `fn()` that the shell calls.
#[macro_export]
macro_rules! entry {
    ($function:path) => {
        #[unsafe(no_mangle)]
        fn conformance_main() {
            $function()
        }
    };
}

/// Prints a line, at any time from the first init function to the last fini function.
#[macro_export]
macro_rules! println {
    ($($format:tt)*) => {
        $crate::print_line(format_args!($($format)*))
    };
}

#[doc(hidden)]
pub fn print_line(line: fmt::Arguments<'_>) {
    writeln!(Console, "{line}").expect("formatting succeeds");
}

unsafe extern "Rust" {
    // `entry!` defines it, with this signature.
    safe fn conformance_main();
}

struct Console;

impl Write for Console {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        system::print(text);
        Ok(())
    }
}
