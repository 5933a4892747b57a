//! ELF without a loader.
//!
//! A stock linker script knows nothing of a set's section. The linker puts it next to sections with the
//! same flags, so a read-only one lands in flash and needs no start-up code.

#[path = "elf_syntax.rs"]
#[macro_use]
mod syntax;
#[path = "whole.rs"]
mod whole;

use crate::format::Bounds;
use crate::platform::section::Span;
pub(in crate::platform) use whole::index_of_copy;

pub(crate) const SORTS_CONSTRUCTORS: bool = false;

/// # Safety
/// None is needed on this format.
#[inline]
#[expect(clippy::extra_unused_type_parameters, reason = "other formats need it")]
pub(in crate::platform) unsafe fn span<T>(bounds: &Bounds) -> Span {
    Span::between(bounds.start, bounds.stop)
}

#[doc(hidden)]
#[macro_export]
macro_rules! __by_format {
    (elf $elf:tt bare { $($items:tt)* } coff $coff:tt macho $macho:tt wasm $wasm:tt) => { $($items)* };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __bounds {
    ($place:tt, $element:ty) => {
        $crate::__start_stop!($place, $element)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __early {
    ($body:block) => {
        ::core::compile_error!(
            "on this target that needs a constructor, and bare metal has no loader to run one"
        );
    };
}

/// Start-up code calls `run_init` and `run_fini`.
#[doc(hidden)]
#[macro_export]
macro_rules! __trigger {
    ($kind:ident $suffix:literal $body:block) => {};
}

/// There is only one image. A loaded note could also end up ahead of the vector table.
#[doc(hidden)]
#[macro_export]
macro_rules! __announce {
    ($presence:ident) => {};
}

/// The note stays in the file and takes no flash. The static makes the linker load this object file.
#[doc(hidden)]
#[macro_export]
macro_rules! __note {
    ($text:expr) => {
        $crate::__if_assembler! {
            $crate::__directives! { [];
                ::core::concat!(".pushsection ", $crate::__fixed_name!(elf notes), ",\"\",%progbits"),
                ::core::concat!(".asciz \"", $text, "\""),
                ".popsection",
            }
        }
        const _: () = {
            #[used]
            static __LINKAGE_ANCHOR: () = ();
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __anchor {
    ($site:tt) => {};
}
