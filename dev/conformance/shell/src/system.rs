//! Unix systems for which the program is linked but never run. Only `core` is needed.

use core::ffi::c_int;
use core::panic::PanicInfo;

unsafe extern "C" {
    fn write(file: c_int, bytes: *const u8, count: usize) -> isize;
    safe fn abort() -> !;
}

pub fn print(text: &str) {
    // SAFETY: the pointer and the length come from one string.
    unsafe { write(1, text.as_ptr(), text.len()) };
}

#[unsafe(no_mangle)]
extern "C" fn run() {
    crate::conformance_main();
}

#[panic_handler]
fn panic(_: &PanicInfo<'_>) -> ! {
    abort()
}
