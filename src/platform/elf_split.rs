//! Reads a set whose section the linker split in two.
//!
//! In position-independent code LLVM makes an entry's section writable only if the value holds an
//! address, so `None` is read-only and `Some(f)` is not, and Rust has no way to set the flags. Most
//! linkers merge the two kinds. mold 1.10 makes two sections of one name, and points `__start_` and
//! `__stop_` at the writable one. It also sorts sections by name, so two empty neighbours give the bounds
//! of the read-only one.

use core::alloc::Layout;
use core::ffi::{c_int, c_void};
use core::ptr;
use core::sync::atomic::Ordering::{AcqRel, Acquire};

use crate::format::Bounds;
use crate::platform::section::Span;
use crate::set::position;

/// The marker is read-only if any entry can be, so it is out of bounds exactly when there was a split.
#[inline]
fn is_whole(bounds: &Bounds, span: Span) -> bool {
    bounds.marker.addr().wrapping_sub(span.start.addr()) <= span.len
}

/// # Safety
/// `bounds` come from `__bounds!` for `T`, in an image that stays loaded.
#[inline]
pub(in crate::platform) unsafe fn span<T>(bounds: &Bounds) -> Span {
    let span = Span::between(bounds.start, bounds.stop);
    if is_whole(bounds, span) {
        span
    } else {
        // SAFETY: the caller's promise.
        unsafe { join(bounds, Layout::new::<T>()) }
    }
}

/// The read-only half, then the writable one.
fn halves(bounds: &Bounds) -> [Span; 2] {
    let read_only = Span::between(bounds.half_start, bounds.half_stop);
    assert!(
        bounds.half_start <= bounds.half_stop && is_whole(bounds, read_only),
        "the linker scattered a set's section; a linker script must keep it whole, under its own name"
    );
    [read_only, Span::between(bounds.start, bounds.stop)]
}

/// Copies the halves side by side, once. That is sound: a type with a read-only entry has no interior
/// mutability, and entries are never dropped.
#[cold]
unsafe fn join(bounds: &Bounds, element: Layout) -> Span {
    let [read_only, writable] = halves(bounds);
    if read_only.len == 0 {
        return writable;
    }
    let len = read_only.len + writable.len;
    // SAFETY: bounds that have halves have a cache, which is a static.
    let cache = unsafe { &*bounds.cache };
    let mut start = cache.load(Acquire);
    if start.is_null() {
        let pages = map(len + element.align());
        let copy = pages.wrapping_add(pages.addr().wrapping_neg() % element.align());
        // SAFETY: the copy has room for both halves.
        unsafe {
            copy.copy_from(read_only.start, read_only.len);
            copy.add(read_only.len)
                .copy_from(writable.start, writable.len);
        }
        start = cache
            .compare_exchange(ptr::null_mut(), copy, AcqRel, Acquire)
            .map_or_else(|winner| winner, |_| copy);
    }
    Span { start, len }
}

pub(in crate::platform) fn index_of_copy<T>(bounds: &Bounds, entry: &T) -> Option<usize> {
    if is_whole(bounds, Span::between(bounds.start, bounds.stop)) {
        return None;
    }
    let [read_only, writable] = halves(bounds).map(Span::of::<T>);
    position(read_only, entry).or_else(|| Some(read_only.len() + position(writable, entry)?))
}

#[cfg(any(target_env = "gnu", target_os = "android"))]
type Offset = core::ffi::c_long;
#[cfg(not(any(target_env = "gnu", target_os = "android")))]
type Offset = i64;

type Mmap = unsafe extern "C" fn(*mut c_void, usize, c_int, c_int, c_int, Offset) -> *mut c_void;

/// Fresh pages. Unlike an allocator, `mmap` is safe wherever a set may be read.
fn map(len: usize) -> *mut u8 {
    const READ_WRITE: c_int = 3;
    const PRIVATE: c_int = 2;
    const ANONYMOUS: c_int = if cfg!(any(target_os = "linux", target_os = "android")) {
        0x20
    } else {
        0x1000
    };
    unsafe extern "C" {
        fn mmap(_: *mut c_void, _: usize, _: c_int, _: c_int, _: c_int, _: Offset) -> *mut c_void;
    }
    // The reference is weak, so that a program without a C library still links.
    crate::__if_assembler! { crate::__directives! { []; ".weak mmap" } }
    static MMAP: Option<Mmap> = Some(mmap);

    // SAFETY: it is a static. The load is volatile as the compiler believes that it is never null.
    let pages = unsafe { ptr::read_volatile(&raw const MMAP) }.map(|mmap| {
        // SAFETY: an anonymous mapping at an address of the kernel's choice touches no other memory.
        unsafe { mmap(ptr::null_mut(), len, READ_WRITE, PRIVATE | ANONYMOUS, -1, 0) }
    });
    match pages {
        Some(pages) if pages.addr() != usize::MAX => pages.cast(),
        _ => panic!(
            "the linker split a set in two, and there is no memory to join it; use a newer linker"
        ),
    }
}
