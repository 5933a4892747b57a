//! Turns a section's bounds into a slice.

use core::mem::MaybeUninit;
use core::ptr;

use super::{assembler, format};
use crate::format::Bounds;

/// Marks a place in a section of `T`. Holding `T` gives it the entries' alignment and section flags.
#[repr(transparent)]
pub struct Marker<T, const N: usize>(pub [MaybeUninit<T>; N]);

// SAFETY: a marker is never read.
unsafe impl<T, const N: usize> Sync for Marker<T, N> {}

/// A run of bytes that the linker laid out.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) start: *const u8,
    pub(super) len: usize,
}

impl Span {
    #[cfg_attr(
        target_family = "wasm",
        expect(dead_code, reason = "wasm has no bounds")
    )]
    #[inline]
    pub(super) fn between(start: *const u8, stop: *const u8) -> Self {
        // To the optimiser a bound is an object of its own, which no entry can alias or equal.
        let start = assembler::opaque(start);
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

/// The entries within `bounds`.
///
/// # Safety
/// `bounds` come from `__bounds!` for `T`, in an image that stays loaded.
#[inline]
pub(crate) unsafe fn entries<T>(bounds: &Bounds) -> &'static [T] {
    // SAFETY: the caller's promise.
    let span = unsafe { format::span::<T>(bounds) };
    if !span.len.is_multiple_of(size_of::<T>()) {
        ragged();
    }
    // SAFETY: the span is aligned, holds only entries, and lives as long as the image.
    unsafe { &*span.of() }
}

#[cold]
fn ragged() -> ! {
    panic!(
        "a linker set's section is not a whole number of entries: \
         C must give its entries the size and alignment of the Rust type"
    )
}

/// Bounds from two symbols that the linker defines.
#[doc(hidden)]
#[macro_export]
macro_rules! __symbol_bounds {
    ($start:expr, $stop:expr) => {{
        unsafe extern "Rust" {
            #[link_name = $start]
            static __LINKAGE_START: [u8; 0];
            #[link_name = $stop]
            static __LINKAGE_STOP: [u8; 0];
        }
        $crate::format::Bounds::new(
            (&raw const __LINKAGE_START).cast(),
            (&raw const __LINKAGE_STOP).cast(),
        )
    }};
}

/// The address of a new marker of `$len` entries in `$section`.
#[doc(hidden)]
#[macro_export]
macro_rules! __marker {
    ($section:expr, $element:ty, $len:literal) => {{
        #[unsafe(link_section = $section)]
        static __LINKAGE_MARKER: $crate::__private::Marker<$element, $len> =
            $crate::__private::Marker([const { ::core::mem::MaybeUninit::zeroed() }; $len]);
        (&raw const __LINKAGE_MARKER).cast::<::core::primitive::u8>()
    }};
}

/// The address of a new word for [`Bounds::cache`].
#[doc(hidden)]
#[macro_export]
macro_rules! __cache {
    () => {{
        static __LINKAGE_CACHE: ::core::sync::atomic::AtomicPtr<::core::primitive::u8> =
            ::core::sync::atomic::AtomicPtr::new(::core::ptr::null_mut());
        &raw const __LINKAGE_CACHE
    }};
}

/// Puts a pointer to a new function of `$body` in `$section`, which the loader calls through.
#[doc(hidden)]
#[macro_export]
macro_rules! __hook {
    ($section:expr, $body:block) => {
        const _: () = {
            extern "C" fn __linkage_hook() $body
            #[used]
            #[unsafe(link_section = $section)]
            static __LINKAGE_HOOK: extern "C" fn() = __linkage_hook;
        };
    };
}

/// Puts a text note in `$section`. Being `used`, it also makes the linker load this object file.
#[doc(hidden)]
#[macro_export]
macro_rules! __note_in {
    ($section:expr, $text:expr) => {
        const _: () = {
            const __LINKAGE_TEXT: &[::core::primitive::u8] =
                ::core::concat!($text, "\0").as_bytes();
            #[used]
            #[unsafe(link_section = $section)]
            static __LINKAGE_NOTE: [::core::primitive::u8; __LINKAGE_TEXT.len()] =
                *__LINKAGE_TEXT.first_chunk().unwrap();
            $crate::__keep!(&raw const __LINKAGE_NOTE);
        };
    };
}

/// Puts a pointer to `$presence` in `$section`, which a loaded image's headers lead to.
#[doc(hidden)]
#[macro_export]
macro_rules! __list_presence {
    ($section:expr, $presence:ident) => {
        const _: () = {
            #[used]
            #[unsafe(link_section = $section)]
            static __LINKAGE_LISTED: &$crate::format::Presence = &$presence;
            $crate::__keep!(&raw const __LINKAGE_LISTED);
        };
    };
}

/// Has the C library run `$body` at exit, however often this runs.
#[doc(hidden)]
#[macro_export]
macro_rules! __at_exit {
    ($body:block) => {{
        unsafe extern "C" {
            safe fn atexit(_: unsafe extern "C" fn()) -> ::core::ffi::c_int;
        }
        extern "C" fn finish() $body
        static REGISTERED: $crate::__private::Gate = $crate::__private::Gate::new();
        if REGISTERED.enter() {
            ::core::assert!(atexit(finish) == 0, "a fini function could not be registered");
        }
    }};
}
