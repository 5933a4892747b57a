//! Mach-O: every Apple system.

#[path = "whole.rs"]
mod whole;

use super::section::Span;
use crate::format::Bounds;
pub(super) use whole::index_of_copy;

/// The linker keeps `__mod_init_func` in link order.
pub(crate) const SORTS_CONSTRUCTORS: bool = false;

/// # Safety
/// None is needed on this format.
#[inline]
pub(super) unsafe fn span<T>(bounds: &Bounds) -> Span {
    let mut span = Span::between(bounds.start, bounds.stop);
    // For an empty set the linker invents a section, with no alignment.
    if span.len == 0 {
        span.start = core::ptr::dangling::<T>().cast();
    }
    span
}

#[doc(hidden)]
#[macro_export]
macro_rules! __by_format {
    (elf $elf:tt bare $bare:tt coff $coff:tt macho { $($items:tt)* } wasm $wasm:tt) => { $($items)* };
}

/// A name has at most 16 bytes. AddressSanitizer pads statics unless it contains `__llvm`.
#[doc(hidden)]
#[macro_export]
macro_rules! __section {
    ((named $name:literal $before:literal)) => {
        $name
    };
    (($kind:ident $id:literal)) => {
        ::core::concat!("__llvm", $id)
    };
}

/// The linker defines these symbols within the image. A leading 1 stops LLVM from adding an underscore.
#[doc(hidden)]
#[macro_export]
macro_rules! __bounds {
    ($place:tt, $element:ty) => {
        $crate::__symbol_bounds!(
            ::core::concat!("\x01section$start$__DATA$", $crate::__section!($place)),
            ::core::concat!("\x01section$end$__DATA$", $crate::__section!($place))
        )
    };
}

#[linkage_attr_macros::one_span]
#[doc(hidden)]
#[macro_export]
macro_rules! __in_section {
    ($place:tt [$($head:tt)*] $name:ident [$ty:ty] $value:tt $set:tt $site:tt) => {
        #[used]
        #[unsafe(link_section = ::core::concat!("__DATA,", $crate::__section!($place), ",regular,no_dead_strip"))]
        $($head)* static $name: $ty = $value;
    };
}

/// `#[used]` is enough: it sets `N_NO_DEAD_STRIP`.
#[doc(hidden)]
#[macro_export]
macro_rules! __keep {
    ($address:expr) => {};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __routines_here {
    ($kind:ident $shared:ident) => {
        $crate::__routines_of_this_image!($kind)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __early {
    ($body:block) => {
        $crate::__hook!("__DATA,__mod_init_func,mod_init_funcs", $body);
    };
}

/// `__mod_term_func` is deprecated. A handler tied to the image's handle runs at exit or at unload.
#[doc(hidden)]
#[macro_export]
macro_rules! __trigger {
    (Init $suffix:literal $body:block) => {
        $crate::__early!($body);
    };
    (Fini $suffix:literal $body:block) => {
        $crate::__early!({
            type Pointer = *mut ::core::ffi::c_void;
            unsafe extern "C" {
                static __dso_handle: ::core::primitive::u8;
                fn __cxa_atexit(_: unsafe extern "C" fn(Pointer), _: Pointer, _: Pointer) -> ::core::ffi::c_int;
            }
            extern "C" fn finish(_: Pointer) $body
            let image = (&raw const __dso_handle).cast_mut().cast();
            // SAFETY: the handler is in the image that the handle names.
            let status = unsafe { __cxa_atexit(finish, ::core::ptr::null_mut(), image) };
            ::core::assert!(status == 0, "a fini function could not be registered");
        });
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __announce {
    ($presence:ident) => {
        $crate::__list_presence!(
            ::core::concat!("__DATA,", $crate::__fixed_name!(macho presences)),
            $presence
        );
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __note {
    ($text:expr) => {
        $crate::__note_in!(::core::concat!("__DATA,", $crate::__fixed_name!(macho notes)), $text);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __anchor {
    ($site:tt) => {};
}

/// A two-level namespace already binds an image's own symbols to itself, so protected needs no
/// directive. ld64 reports duplicates only among live symbols.
#[doc(hidden)]
#[macro_export]
macro_rules! __spell {
    (link_name $name:expr) => { $name };
    (symbol $name:expr) => { ::core::concat!("\"_", $name, "\"") };
    (local $name:expr) => { ::core::concat!("Llinkage_", $name) };
    (hidden $name:expr) => { ::core::concat!(".private_extern ", $crate::__spell!(symbol $name)) };
    (protected $name:expr) => { "" };
    (weak $name:expr) => {
        ::core::concat!(
            ".globl ", $crate::__spell!(symbol $name), "\n.weak_definition ", $crate::__spell!(symbol $name)
        )
    };
    (own_flags) => { " + 0" };
    (claim $($part:tt)+) => {
        ::core::concat!(
            ".pushsection __TEXT,__const\n.no_dead_strip \"_", $($part)+, "\"\n.globl \"_", $($part)+,
            "\"\n.private_extern \"_", $($part)+, "\"\n\"_", $($part)+, "\":\n.popsection"
        )
    };
    (code_section $id:expr) => { ::core::concat!("__TEXT,__lk", $id, ",regular,pure_instructions") };
    (shared_section $name:literal $suffix:literal) => { $name };
    (code_flags) => { ",regular,pure_instructions" };
}
