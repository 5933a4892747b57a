//! The MSVC target without Microsoft's libraries. This file does what their start-up code does, on top of the
//! system's `msvcrt.dll`.

use core::ffi::{c_int, c_uint, c_void};
use core::panic::PanicInfo;

type Constructor = Option<extern "C" fn()>;

#[link(name = "msvcrt", kind = "raw-dylib")]
unsafe extern "C" {
    fn _initterm(first: *const Constructor, end: *const Constructor);
    fn _write(file: c_int, bytes: *const u8, count: c_uint) -> c_int;
    safe fn exit(status: c_int) -> !;
    safe fn _exit(status: c_int) -> !;
}

#[expect(
    dead_code,
    reason = "imported for `core` and `linkage`, which call them"
)]
#[link(name = "msvcrt", kind = "raw-dylib")]
unsafe extern "C" {
    fn atexit(function: extern "C" fn()) -> c_int;
    fn memcmp(left: *const c_void, right: *const c_void, count: usize) -> c_int;
    fn memcpy(to: *mut c_void, from: *const c_void, count: usize) -> *mut c_void;
    fn memmove(to: *mut c_void, from: *const c_void, count: usize) -> *mut c_void;
    fn memset(to: *mut c_void, byte: c_int, count: usize) -> *mut c_void;
    fn strlen(text: *const u8) -> usize;
    fn __CxxFrameHandler3();
}

// Functions with large stack frames call this.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "C" {
    fn __chkstk();
}

/// The compiler refers to this from any code that uses floating point.
#[unsafe(export_name = "_fltused")]
static FLOATS_USED: c_int = 0;

#[used]
#[unsafe(link_section = ".CRT$XCA")]
static FIRST_CONSTRUCTOR: Constructor = None;

#[used]
#[unsafe(link_section = ".CRT$XCZ")]
static LAST_CONSTRUCTOR: Constructor = None;

pub fn print(text: &str) {
    // SAFETY: the pointer and the length come from one string.
    unsafe { _write(1, text.as_ptr(), text.len() as c_uint) };
}

#[unsafe(export_name = "mainCRTStartup")]
extern "C" fn start() -> ! {
    // SAFETY: the linker sorts `.CRT$XC*` by name, so only constructors and nulls lie between the two.
    unsafe { _initterm(&raw const FIRST_CONSTRUCTOR, &raw const LAST_CONSTRUCTOR) };
    crate::conformance_main();
    exit(0)
}

#[panic_handler]
fn panic(panic: &PanicInfo<'_>) -> ! {
    crate::println!("{panic}");
    _exit(101)
}
