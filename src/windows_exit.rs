//! Runs a Windows program's fini functions when `ExitProcess` ends it, as `std::process::exit` does.
//!
//! That skips the program's `atexit` handlers. But it destroys the fiber-local values of the thread that
//! calls it, before any DLL is shut down. So every thread gets such a value.

use core::ffi::c_void;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::kernel32::{FlsAlloc, FlsSetValue, GetModuleHandleA, GetProcAddress};

/// What Windows calls when a thread or the process starts or ends.
pub type TlsCallback =
    unsafe extern "system" fn(image: *const u8, reason: u32, reserved: *const u8);

const NO_SLOT: u32 = u32::MAX;
static SLOT: AtomicU32 = AtomicU32::new(NO_SLOT);

/// Gives each thread of a program its value. A DLL's C runtime sees to the fini functions of a DLL.
///
/// # Safety
/// The loader calls it, as a TLS callback of the image at `image`.
pub unsafe extern "system" fn on_thread(image: *const u8, reason: u32, _reserved: *const u8) {
    const PROCESS_ATTACH: u32 = 1;
    const THREAD_ATTACH: u32 = 2;
    // SAFETY: a null name stands for the program.
    let is_program = unsafe { GetModuleHandleA(core::ptr::null()) }.addr() == image.addr();
    if !is_program || !matches!(reason, PROCESS_ATTACH | THREAD_ATTACH) {
        return;
    }
    // The loader's lock keeps these calls apart.
    if SLOT.load(Relaxed) == NO_SLOT {
        // SAFETY: the destructor is in the program, which is never unloaded.
        SLOT.store(unsafe { FlsAlloc(on_destroy) }, Relaxed);
    }
    // SAFETY: the slot is ours or invalid, and the value is never followed.
    unsafe { FlsSetValue(SLOT.load(Relaxed), core::ptr::dangling()) };
}

/// Also called when only a thread ends.
extern "system" fn on_destroy(_: *const c_void) {
    // SAFETY: ntdll is always loaded, and this function of it takes nothing and returns a `BOOLEAN`.
    let is_ending = unsafe {
        GetProcAddress(
            GetModuleHandleA(c"ntdll".as_ptr()),
            c"RtlDllShutdownInProgress".as_ptr(),
        )
    };
    if is_ending.is_some_and(|is_ending| is_ending() != 0) {
        crate::run_fini();
    }
}
