//! Symbol control on CPUs without stable assembly.
//!
//! The only symbols to be had are exported ones, and none is weak.

#[path = "weak_variable.rs"]
mod weak;

#[cfg(feature = "std")]
pub(super) const EXISTS: bool = false;

/// Hides where `pointer` came from.
#[inline(always)]
pub(super) fn opaque(pointer: *const u8) -> *const u8 {
    // SAFETY: it reads a local.
    unsafe { core::ptr::read_volatile(&raw const pointer) }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __if_assembler {
    ($($items:tt)*) => {};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __needs_assembler {
    ($items:tt else { $($refusal:tt)* }) => { $($refusal)* };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __claim_in_block {
    ($readable:tt [$($part:tt)+]) => {
        #[unsafe(export_name = ::core::concat!($($part)+))]
        static __LINKAGE_CLAIM: ::core::primitive::u8 = 0;
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __reachable_as {
    ($name:expr, $target:ident, $item:item) => {
        #[unsafe(export_name = $name)]
        $item
    };
}
