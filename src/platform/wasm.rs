//! WebAssembly. rustc turns `link_section` into a custom section, which is not in memory, so sets always
//! use the portable back end.

#[path = "init_array.rs"]
mod init_array;
#[path = "whole.rs"]
mod whole;

use super::section::Span;
use crate::format::Bounds;
pub(super) use whole::index_of_copy;

pub(crate) const SORTS_CONSTRUCTORS: bool = false;

/// # Safety
/// None is needed: a set over a section does not compile here.
#[expect(clippy::extra_unused_type_parameters, reason = "other formats need it")]
pub(super) unsafe fn span<T>(_: &Bounds) -> Span {
    unreachable!("wasm has no sections in memory")
}

#[doc(hidden)]
#[macro_export]
macro_rules! __by_format {
    (elf $elf:tt bare $bare:tt coff $coff:tt macho $macho:tt wasm { $($items:tt)* }) => { $($items)* };
}

/// The declaration has been refused already; this only keeps more errors from following.
#[doc(hidden)]
#[macro_export]
macro_rules! __bounds {
    ($place:tt, $element:ty) => {
        $crate::format::Bounds::NONE
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __in_section {
    ($place:tt [$($head:tt)*] $name:ident [$ty:ty] $value:tt $set:tt $site:tt) => {
        $($head)* static $name: $ty = $value;
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __keep {
    ($address:expr) => {};
}

/// Only a target with a C library has an exit. Elsewhere the program calls `run_fini`.
#[doc(hidden)]
#[macro_export]
macro_rules! __trigger {
    (Init $suffix:literal $body:block) => {
        $crate::__hook!(".init_array", $body);
    };
    (Fini $suffix:literal $body:block) => {
        #[cfg(any(target_os = "wasi", target_os = "emscripten"))]
        $crate::__early!({ $crate::__at_exit!($body) });
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __note {
    ($text:expr) => {};
}

/// Makes wasm-ld load this object file from its rlib. `used` does not, so the file's constructors would
/// be lost; an export does.
#[doc(hidden)]
#[macro_export]
macro_rules! __anchor {
    (($package:literal $ordinal:literal)) => {
        const _: () = {
            #[unsafe(export_name = ::core::concat!(
                "linkage:", ::core::module_path!(), ":", $package, ":", ::core::cfg!(test), ":", $ordinal
            ))]
            static __LINKAGE_ANCHOR: ::core::primitive::u8 = 0;
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __spell {
    (shared_section $name:literal $suffix:literal) => {
        $name
    };
    (link_name $name:expr) => {
        $name
    };
}
