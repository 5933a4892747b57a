//! Turns a section's bounds into a slice.

use core::mem::MaybeUninit;
use core::ptr;
use core::sync::atomic::Ordering::Relaxed;

use super::split;
use crate::format::Bounds;

// rustc generates no code for the untaken branch of an `if` on a constant, even in a dev build.
const IS_ELF: bool = holds!(elf);
const IS_MACHO: bool = holds!(macho);
const IS_MSVC: bool = holds!(msvc);

/// Marks a place in a section. As `T` is the entries' type, or an empty array of it, the marker has their
/// alignment and section flags.
#[repr(transparent)]
pub struct Marker<T>(MaybeUninit<T>);

impl<T> Marker<T> {
    /// The only value.
    pub const ZEROED: Self = Self(MaybeUninit::zeroed());
}

/// A marker that takes no space.
pub type EmptyMarker<T> = Marker<[T; 0]>;

// SAFETY: a marker is never read.
unsafe impl<T> Sync for Marker<T> {}

/// A run of bytes that the linker laid out.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) start: *const u8,
    pub(super) len: usize,
}

impl Span {
    #[inline]
    pub(super) fn between(start: *const u8, stop: *const u8) -> Self {
        // To the optimiser a bound is an object of its own, which no entry can alias or equal.
        let start = opaque(start);
        Self {
            start,
            len: stop.addr().wrapping_sub(start.addr()),
        }
    }

    #[inline]
    pub(super) fn of<T>(self) -> *const [T] {
        ptr::slice_from_raw_parts(self.start.cast(), self.len / size_of::<T>())
    }
}

/// Hides from the optimiser where `pointer` came from. With an assembler that costs nothing.
#[inline(always)]
#[allow(
    clippy::pointers_in_nomem_asm_block,
    reason = "nothing is read through it"
)]
pub(super) fn opaque(pointer: *const u8) -> *const u8 {
    when!(assembler {{
        let hidden;
        // SAFETY: there is no instruction.
        unsafe {
            core::arch::asm!("/* {0} */", inout(reg) pointer => hidden, options(pure, nomem, nostack, preserves_flags));
        }
        hidden
    }} else {
        // SAFETY: it reads a local.
        unsafe { ptr::read_volatile(&raw const pointer) }
    })
}

/// The entries within `bounds`.
///
/// # Safety
/// Our macros made `bounds` for a section of `T`, in an image that stays loaded.
#[inline]
pub(crate) unsafe fn entries<T>(bounds: &Bounds) -> &'static [T] {
    let mut span = Span::between(bounds.start, bounds.stop);
    if IS_ELF {
        if !split::is_whole(bounds, span) {
            // SAFETY: the caller's promise.
            span = unsafe { split::join(bounds, core::alloc::Layout::new::<T>()) };
        }
    } else if IS_MSVC {
        // SAFETY: a cache is a static.
        if let Some(checked) = unsafe { bounds.cache.as_ref() }
            && !bounds.tally_start.is_null()
            && checked.load(Relaxed).is_null()
        {
            // SAFETY: there is a tally.
            unsafe { refuse_padding(bounds, span.len, size_of::<T>()) };
            checked.store(ptr::dangling_mut(), Relaxed);
        }
    } else if IS_MACHO && span.len == 0 {
        // For an empty set the linker invents a section, with no alignment.
        span.start = ptr::dangling::<T>().cast();
    }
    // On bare metal a set that has markers is not shared with C, and the check would be a third of its code.
    let is_only_ours = holds!(bare) && !bounds.half_start.is_null();
    if !is_only_ours && !span.len.is_multiple_of(size_of::<T>()) {
        ragged();
    }
    // SAFETY: the span is aligned, holds only entries, and lives as long as the image.
    unsafe { &*span.of() }
}

/// The index of `entry`, if [`entries`] gives a copy of it.
#[inline]
pub(super) fn index_of_copy<T>(bounds: &Bounds, entry: &T) -> Option<usize> {
    if !IS_ELF || split::is_whole(bounds, Span::between(bounds.start, bounds.stop)) {
        return None;
    }
    let [read_only, writable] = split::halves(bounds).map(Span::of::<T>);
    position(read_only, entry).or_else(|| Some(read_only.len() + position(writable, entry)?))
}

/// The index of the element of `entries` that is at `address`.
#[inline]
pub(crate) fn position<T>(entries: *const [T], address: *const T) -> Option<usize> {
    let offset = address.addr().wrapping_sub(entries.addr());
    let index = offset / size_of::<T>();
    (index < entries.len() && offset.is_multiple_of(size_of::<T>())).then_some(index)
}

/// MSVC's incremental linker pads sections with zeros, which no entry can be told from. Each entry also
/// adds a byte of 1 to the tally, so that gives the true count.
///
/// # Safety
/// `bounds` have a tally.
#[cold]
unsafe fn refuse_padding(bounds: &Bounds, len: usize, size: usize) {
    // SAFETY: all of a tally lies within one section.
    let tally = unsafe { &*Span::between(bounds.tally_start, bounds.tally_stop).of::<u8>() };
    assert!(
        tally.iter().filter(|&&byte| byte == 1).count() * size == len,
        "the linker padded a set's section; link with /INCREMENTAL:NO"
    );
}

#[cold]
fn ragged() -> ! {
    panic!(
        "a linker set's section is not a whole number of entries: \
         C must give its entries the size and alignment of the Rust type"
    )
}
