//! Keeps a library loaded. Only the `std` feature brings in the `libc` crate, so this declares what it needs.

use core::ffi::{c_char, c_int, c_void};
use core::ptr;

const RTLD_LAZY: c_int = 1;
const RTLD_NOLOAD: c_int = match () {
    () if cfg!(target_vendor = "apple") => 0x10,
    () if cfg!(target_os = "openbsd") => 0x800,
    () if cfg!(any(
        target_os = "freebsd",
        target_os = "dragonfly",
        target_os = "netbsd"
    )) =>
    {
        0x2000
    }
    () if cfg!(all(
        target_env = "gnu",
        any(
            target_arch = "mips",
            target_arch = "mips32r6",
            target_arch = "mips64",
            target_arch = "mips64r6"
        )
    )) =>
    {
        8
    }
    () => 4,
};

unsafe extern "C" {
    /// A `Dl_info` is four pointers, of which the first is the file's name.
    fn dladdr(address: *const c_void, info: *mut [*const c_char; 4]) -> c_int;
    fn dlopen(name: *const c_char, flags: c_int) -> *mut c_void;
    safe fn dlerror() -> *mut c_char;
}

/// Adds a reference, which is never given back, to the library that holds `address`.
#[inline]
pub(super) fn pin(address: *const c_void) {
    let mut info = [ptr::null(); 4];
    // SAFETY: the address is only looked up, and with `RTLD_NOLOAD` no code is loaded or run.
    let is_held = unsafe {
        dladdr(address, &raw mut info) != 0 && !dlopen(info[0], RTLD_LAZY | RTLD_NOLOAD).is_null()
    };
    if !is_held {
        // The address is in the program itself, which must not start with an error pending.
        dlerror();
    }
}
