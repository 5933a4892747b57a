//! ELF with a loader: Linux, Android, the BSDs, illumos and Fuchsia.

#[path = "init_array.rs"]
mod init_array;
#[path = "elf_split.rs"]
mod split;
#[path = "elf_syntax.rs"]
#[macro_use]
mod syntax;

pub(super) use split::{index_of_copy, span};

/// The linker sorts `.init_array.N` and `.fini_array.N`, ours among C's.
pub(crate) const SORTS_CONSTRUCTORS: bool = true;

/// Picks the items for this format.
#[doc(hidden)]
#[macro_export]
macro_rules! __by_format {
    (elf { $($items:tt)* } bare $bare:tt coff $coff:tt macho $macho:tt wasm $wasm:tt) => { $($items)* };
}

/// The bounds of the set at `$place`.
///
/// They are hidden, or one shared library could bind to another's. The halves' markers are in sections
/// whose names sort just before and after the set's; see `elf_split.rs`.
#[doc(hidden)]
#[macro_export]
macro_rules! __bounds {
    ((hashed $id:literal), $element:ty) => {
        $crate::__bounds!(
            (hashed $id), $element,
            ::core::concat!("linkage_", $id, "_begin"), ::core::concat!("linkage_", $id, "_end")
        )
    };
    ((named $name:literal $before:literal), $element:ty) => {
        // AddressSanitizer pads statics, unless the section is a C identifier or contains `__llvm`.
        $crate::__bounds!(
            (named $name $before), $element,
            ::core::concat!($before, "~__llvm"), ::core::concat!($name, "$__llvm")
        )
    };
    // Records are all writable, so never split. The bounds are weak as the directives outlive the
    // section in a program without such functions.
    ((routines $id:literal), $element:ty) => {{
        $crate::__bound_directives!(weak (routines $id));
        $crate::__bound_directives!(hidden (routines $id));
        $crate::__start_stop!((routines $id), $element)
    }};
    ($place:tt, $element:ty, $before:expr, $after:expr) => {{
        $crate::__bound_directives!(hidden $place);
        $crate::format::Bounds {
            half_start: $crate::__marker!($before, $element, 0),
            half_stop: $crate::__marker!($after, $element, 0),
            cache: $crate::__cache!(),
            ..$crate::__start_stop!($place, $element)
        }
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __bound_directives {
    ($directive:ident $place:tt) => {
        $crate::__if_assembler! {
            $crate::__directives! { [];
                $crate::__spell!($directive ::core::concat!("__start_", $crate::__section!($place))),
                $crate::__spell!($directive ::core::concat!("__stop_", $crate::__section!($place))),
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __routines_here {
    ($kind:ident $shared:ident) => {
        $crate::__routines_of_this_image!($kind)
    };
}

/// Has the loader run `$body` at load or at exit.
#[doc(hidden)]
#[macro_export]
macro_rules! __trigger {
    (Init ".00000" $body:block) => {
        $crate::__hook!(
            ::core::concat!(".init_array", $crate::__first_priority!()),
            $body
        );
    };
    (Init $suffix:literal $body:block) => {
        $crate::__hook!(::core::concat!(".init_array", $suffix), $body);
    };
    (Fini $suffix:literal $body:block) => {
        $crate::__hook!(::core::concat!(".fini_array", $suffix), $body);
    };
}

/// Lets a running program find `$presence` through the program headers, which stripping leaves alone.
/// The offset is relative, so the note needs no relocation and stays read-only.
#[doc(hidden)]
#[macro_export]
macro_rules! __announce {
    ($presence:ident) => {
        $crate::__if_assembler! {
            $crate::__directives! { [];
                ".pushsection .note.linkage,\"aR\",%note",
                ".balign 4",
                ".long 8, 4, {version}",
                ::core::concat!(".asciz \"", $crate::__fixed_name!(elf owner), "\""),
                ".long {presence} - .",
                ".popsection",
                version = const $crate::format::VERSION,
                presence = sym $presence,
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __note {
    ($text:expr) => {
        $crate::__note_in!($crate::__fixed_name!(elf notes), $text);
    };
}

/// rustc already makes the linker load each object file that has a `used` static.
#[doc(hidden)]
#[macro_export]
macro_rules! __anchor {
    ($site:tt) => {};
}
