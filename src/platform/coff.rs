//! COFF: Windows with MSVC or MinGW, and UEFI.
//!
//! The linker merges sections that agree up to a `$`, sorted by what follows. Entries go in `$b`, between
//! markers in `$a` and `$c`. A marker is one whole entry long, since an empty static still takes a byte.

#[path = "whole.rs"]
mod whole;

use core::sync::atomic::Ordering::Relaxed;

use super::section::Span;
use crate::format::Bounds;
pub(super) use whole::index_of_copy;

pub(crate) const SORTS_CONSTRUCTORS: bool = false;

/// # Safety
/// `bounds` come from `__bounds!` for `T`, in an image that stays loaded.
#[inline]
pub(super) unsafe fn span<T>(bounds: &Bounds) -> Span {
    let span = Span::between(bounds.start, bounds.stop);
    // SAFETY: a cache is a static.
    if let Some(checked) = unsafe { bounds.cache.as_ref() }
        && checked.load(Relaxed).is_null()
    {
        // SAFETY: the caller's promise.
        unsafe { refuse_padding(bounds, span.len, size_of::<T>()) };
        checked.store(core::ptr::dangling_mut(), Relaxed);
    }
    span
}

/// MSVC's incremental linker pads sections with zeros, which no entry can be told from. The tally's
/// bytes can, so they give the true count.
#[cold]
unsafe fn refuse_padding(bounds: &Bounds, len: usize, size: usize) {
    // SAFETY: bounds that have a cache have a tally, all of which lies within one section.
    let tally = unsafe { &*Span::between(bounds.tally_start, bounds.tally_stop).of::<u8>() };
    assert!(
        tally.iter().filter(|&&byte| byte == 1).count() * size == len,
        "the linker padded a set's section; link with /INCREMENTAL:NO"
    );
}

#[doc(hidden)]
#[macro_export]
macro_rules! __by_format {
    (elf $elf:tt bare $bare:tt coff { $($items:tt)* } macho $macho:tt wasm $wasm:tt) => { $($items)* };
}

/// GNU ld's `--gc-sections` drops `used` statics, but never a section whose name starts with `.vectors`.
#[cfg(target_env = "gnu")]
#[doc(hidden)]
#[macro_export]
macro_rules! __section {
    ((named $name:literal $before:literal) $part:literal) => {
        ::core::concat!(".vectors$", $name, "$", $part)
    };
    (($kind:ident $id:literal) $part:literal) => {
        ::core::concat!(".vectors$", $id, "$", $part)
    };
}

/// Each set has an output section of its own, as the flags of entries depend on their type.
#[cfg(not(target_env = "gnu"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __section {
    ((named $name:literal $before:literal) $part:literal) => {
        ::core::concat!($name, "$", $part)
    };
    (($kind:ident $id:literal) $part:literal) => {
        ::core::concat!(".l", $id, "$", $part)
    };
}

/// Keeps the section that holds `$address`, by pointing there from one that the linker keeps. `#[used]`
/// does not save a private static; `/OPT:REF` drops only COMDAT sections, which a named one is not.
#[doc(hidden)]
#[macro_export]
macro_rules! __keep {
    ($address:expr) => {
        const _: () = {
            #[used]
            #[cfg_attr(target_env = "gnu", unsafe(link_section = ".vectors$keep"))]
            #[cfg_attr(not(target_env = "gnu"), unsafe(link_section = ".rdata$keep"))]
            static __LINKAGE_KEEP: $crate::__private::Address =
                $crate::__private::Address($address as *const ());
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __bounds {
    (@markers $place:tt, $element:ty) => {{
        // A second pair of markers would be read as entries.
        $crate::__claim!(
            ::core::concat!("linkage.two_sets_over_one_section.", $crate::__section!($place "b"))
        );
        $crate::format::Bounds::new(
            $crate::__marker!($crate::__section!($place "a"), $element, 1)
                .wrapping_add(::core::mem::size_of::<$element>()),
            $crate::__marker!($crate::__section!($place "c"), $element, 1),
        )
    }};
    // C adds nothing to a tally.
    ((named $($name:tt)*), $element:ty) => {
        $crate::__bounds!(@markers (named $($name)*), $element)
    };
    (($kind:ident $id:literal), $element:ty) => {
        $crate::format::Bounds {
            #[cfg(target_env = "msvc")]
            tally_start: $crate::__marker!(::core::concat!(".lktally$", $id, "$a"), ::core::primitive::u8, 1),
            #[cfg(target_env = "msvc")]
            tally_stop: $crate::__marker!(::core::concat!(".lktally$", $id, "$c"), ::core::primitive::u8, 1),
            #[cfg(target_env = "msvc")]
            cache: $crate::__cache!(),
            ..$crate::__bounds!(@markers ($kind $id), $element)
        }
    };
}

#[linkage_attr_macros::one_span]
#[doc(hidden)]
#[macro_export]
macro_rules! __in_section {
    (@tally (named $($name:tt)*)) => {};
    (@tally ($kind:ident $id:literal)) => {
        #[cfg(target_env = "msvc")]
        #[used]
        #[unsafe(link_section = ::core::concat!(".lktally$", $id, "$b"))]
        static __LINKAGE_TALLY: ::core::primitive::u8 = 1;
    };
    ($place:tt [$($head:tt)*] $name:ident [$ty:ty] $value:tt $set:tt $site:tt) => {
        #[used]
        #[unsafe(link_section = $crate::__section!($place "b"))]
        $($head)* static $name: $ty = {
            $crate::__in_section!(@tally $place);
            $value
        };
    };
}

/// Miri knows only `.CRT$XCU`.
#[cfg(windows)]
#[doc(hidden)]
#[macro_export]
macro_rules! __early {
    ($body:block) => {
        #[cfg(not(miri))]
        $crate::__hook!(".CRT$XCB", $body);
        #[cfg(miri)]
        $crate::__hook!(".CRT$XCU", $body);
    };
}

/// The C runtime calls `.CRT$XC*` in order. Its `atexit` is per image, so a DLL's runs at unload.
/// Registering before any init function runs puts fini after the handlers that those register.
#[cfg(windows)]
#[doc(hidden)]
#[macro_export]
macro_rules! __trigger {
    (Init $suffix:literal $body:block) => {
        $crate::__hook!(".CRT$XCU", $body);
    };
    (Fini $suffix:literal $body:block) => {
        $crate::__hook!(".CRT$XCT", { $crate::__at_exit!($body) });
    };
}

#[cfg(not(windows))]
#[doc(hidden)]
#[macro_export]
macro_rules! __early {
    ($body:block) => {
        ::core::compile_error!("that needs a constructor, and UEFI runs none");
    };
}

/// On UEFI the program calls `run_init` and `run_fini`.
#[cfg(not(windows))]
#[doc(hidden)]
#[macro_export]
macro_rules! __trigger {
    ($kind:ident $suffix:literal $body:block) => {};
}

/// Markers cannot be repeated, so all functions share this crate's bounds.
#[doc(hidden)]
#[macro_export]
macro_rules! __routines_here {
    ($kind:ident $shared:ident) => {
        &$crate::__private::$shared
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __announce {
    ($presence:ident) => {
        $crate::__list_presence!($crate::__fixed_name!(coff presences), $presence);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __note {
    ($text:expr) => {
        $crate::__note_in!($crate::__fixed_name!(coff notes), $text);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __anchor {
    ($site:tt) => {};
}

/// 32-bit x86 starts C symbols with an underscore.
#[cfg(target_arch = "x86")]
#[doc(hidden)]
#[macro_export]
macro_rules! __decorated {
    ($name:expr) => {
        ::core::concat!("_", $name)
    };
}

#[cfg(not(target_arch = "x86"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __decorated {
    ($name:expr) => {
        $name
    };
}

/// Nothing leaves an image unless it is exported, and nothing exported can be interposed. So hidden and
/// protected need no directive. A leading 1 stops LLVM from decorating a name by calling convention.
#[doc(hidden)]
#[macro_export]
macro_rules! __spell {
    (link_name $name:expr) => { ::core::concat!("\x01", $crate::__decorated!($name)) };
    (symbol $name:expr) => { ::core::concat!("\"", $crate::__decorated!($name), "\"") };
    (local $name:expr) => { ::core::concat!(".Llinkage_", $name) };
    (hidden $name:expr) => { "" };
    (protected $name:expr) => { "" };
    (weak $name:expr) => { ::core::concat!(".weak ", $crate::__spell!(symbol $name)) };
    (own_flags) => { "" };
    (claim $($part:tt)+) => {
        ::core::concat!(
            ".pushsection .rdata,\"dr\"\n.globl ", $crate::__spell!(symbol ::core::concat!($($part)+)), "\n",
            $crate::__spell!(symbol ::core::concat!($($part)+)), ":\n.popsection"
        )
    };
    (code_section $id:expr) => { ::core::concat!(".text$linkage_", $id) };
    (shared_section $name:literal $suffix:literal) => { ::core::concat!($name, $suffix) };
    (code_flags) => { ",\"xr\"" };
}
