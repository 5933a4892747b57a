//! Reads a set whose ELF section the linker split in two.
//!
//! In position-independent code LLVM makes an entry's section writable only if the value holds an
//! address, so `None` is read-only and `Some(f)` is not, and Rust has no way to set the flags. Most
//! linkers merge the two kinds. mold 1.10 makes two sections of one name, and points `__start_` and
//! `__stop_` at the writable one. It also sorts sections by name, so two empty neighbours give the bounds
//! of the read-only one.

use core::alloc::Layout;
use core::ffi::{c_int, c_void};
use core::ptr;
use core::sync::atomic::Ordering;

use super::anonymous::ANONYMOUS;
use super::section::Span;
use crate::format::Bounds;

/// The marker is read-only if any entry can be, so it is out of bounds exactly when there was a split.
#[inline]
pub(super) fn is_whole(bounds: &Bounds, span: Span) -> bool {
    bounds.marker.addr().wrapping_sub(span.start.addr()) <= span.len
}

/// The read-only half, then the writable one.
pub(super) fn halves(bounds: &Bounds) -> [Span; 2] {
    let read_only = Span::between(bounds.half_start, bounds.half_stop);
    assert!(
        bounds.half_start <= bounds.half_stop && is_whole(bounds, read_only),
        "the linker scattered a set's section; a linker script must keep it whole, under its own name"
    );
    [read_only, Span::between(bounds.start, bounds.stop)]
}

/// Copies the halves side by side, once. That is sound: a type with a read-only entry has no interior
/// mutability, and entries are never dropped.
///
/// # Safety
/// Our macros made `bounds` for a section of `element`, in an image that stays loaded.
#[cold]
pub(super) unsafe fn join(bounds: &Bounds, element: Layout) -> Span {
    let [read_only, writable] = halves(bounds);
    if read_only.len == 0 {
        return writable;
    }
    let len = read_only.len + writable.len;
    // SAFETY: bounds that have halves have a cache, which is a static.
    let cache = unsafe { &*bounds.cache };
    let mut start = cache.load(Ordering::Acquire);
    if start.is_null() {
        let pages = map(len + element.align(), ANONYMOUS);
        let copy = pages.wrapping_add(pages.addr().wrapping_neg() % element.align());
        // SAFETY: the copy has room for both halves.
        unsafe {
            copy.copy_from(read_only.start, read_only.len);
            copy.add(read_only.len)
                .copy_from(writable.start, writable.len);
        }
        // Cores without compare-and-swap compile this function too, though they never call it.
        start = when!(elf {
            cache.compare_exchange(start, copy, Ordering::AcqRel, Ordering::Acquire).err().unwrap_or(copy)
        } else {
            copy
        });
    }
    Span { start, len }
}

/// The `off_t` of the symbol `mmap`. Only the older 32-bit ABIs have a short one.
#[cfg(all(
    any(target_env = "gnu", target_env = "uclibc", target_os = "android"),
    not(any(target_arch = "riscv32", target_arch = "x86_64"))
))]
type Offset = core::ffi::c_long;
#[cfg(not(all(
    any(target_env = "gnu", target_env = "uclibc", target_os = "android"),
    not(any(target_arch = "riscv32", target_arch = "x86_64"))
)))]
type Offset = i64;

type Mmap = unsafe extern "C" fn(*mut c_void, usize, c_int, c_int, c_int, Offset) -> *mut c_void;

when! { elf {
    unsafe extern "C" {
        fn mmap(_: *mut c_void, _: usize, _: c_int, _: c_int, _: c_int, _: Offset) -> *mut c_void;
    }
    // The reference is weak, so that a program without a C library still links.
    when! { assembler { core::arch::global_asm!(".weak mmap"); } else {} }
    static MMAP: Option<Mmap> = if ANONYMOUS.is_some() { Some(mmap) } else { None };
} else {
    static MMAP: Option<Mmap> = None;
} }

/// Fresh pages. Unlike an allocator, `mmap` is safe wherever a set may be read.
fn map(len: usize, anonymous: Option<c_int>) -> *mut u8 {
    const READ_WRITE: c_int = 3;
    const PRIVATE: c_int = 2;
    let Some(anonymous) = anonymous else {
        panic!(
            "the linker split a set in two, and linkage cannot map memory on this system to join it; \
             use a newer linker"
        );
    };
    // SAFETY: it is a static. The load is volatile as the compiler believes that it is never null.
    let pages = unsafe { ptr::read_volatile(&raw const MMAP) }.map(|mmap| {
        // SAFETY: an anonymous mapping at an address of the kernel's choice touches no other memory.
        unsafe { mmap(ptr::null_mut(), len, READ_WRITE, PRIVATE | anonymous, -1, 0) }
    });
    match pages {
        Some(pages) if pages.addr() != usize::MAX => pages.cast(),
        _ => panic!(
            "the linker split a set in two, and there is no memory to join it; use a newer linker"
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::map;

    #[test]
    #[should_panic(expected = "cannot map memory on this system")]
    fn an_unknown_system_is_not_guessed_at() {
        map(1, None);
    }

    #[test]
    #[cfg(all(target_os = "linux", not(miri)))]
    fn this_systems_flag_gives_fresh_pages() {
        const LEN: usize = 10_000;
        // SAFETY: `map` gives that many bytes, which nothing else uses.
        let pages = unsafe { core::slice::from_raw_parts_mut(map(LEN, super::ANONYMOUS), LEN) };
        pages[LEN - 1] = 1;
        assert_eq!(pages.iter().position(|&byte| byte != 0), Some(LEN - 1));
    }
}
