//! The functions of Windows that the library needs without `std`.

use core::ffi::{c_char, c_void};

/// A flag of `GetModuleHandleExW`: keep the module loaded for good.
pub(crate) const PIN: u32 = 1;
/// Another: the name is an address within the module.
pub(crate) const FROM_ADDRESS: u32 = 4;

// MinGW always links kernel32, and would need `dlltool` to do without its import library.
#[cfg_attr(
    all(target_env = "msvc", target_arch = "x86"),
    link(
        name = "kernel32",
        kind = "raw-dylib",
        import_name_type = "undecorated"
    )
)]
#[cfg_attr(
    all(target_env = "msvc", not(target_arch = "x86")),
    link(name = "kernel32", kind = "raw-dylib")
)]
unsafe extern "system" {
    pub(crate) fn FlsAlloc(destructor: extern "system" fn(*const c_void)) -> u32;
    pub(crate) fn FlsSetValue(slot: u32, value: *const c_void) -> i32;
    pub(crate) fn GetModuleHandleA(name: *const c_char) -> *mut c_void;
    pub(crate) fn GetModuleHandleExW(
        flags: u32,
        address: *const u16,
        module: *mut *mut c_void,
    ) -> i32;
    pub(crate) fn GetProcAddress(
        module: *mut c_void,
        name: *const c_char,
    ) -> Option<extern "system" fn() -> u8>;
}
