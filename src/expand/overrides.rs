//! Overriding weak defaults and interrupt vectors.

/// Overrides a weak item. The request is `[path] site name subject`.
#[doc(hidden)]
#[macro_export]
macro_rules! __overrides {
    (WeakFunction [$id:tt $number:tt $symbol:tt $hidden:tt $weak:tt] {
        [$path:path] $site:tt $name:tt fn $function:tt
    }) => {
        $crate::__replace! {
            $id $symbol $hidden $site fn $function [<$path as $crate::__private::Declared<$number>>::Element]
        }
        $crate::__only_override!($id, $weak, $name);
    };
    (WeakStatic [$id:tt $number:tt $symbol:tt $hidden:tt $weak:tt] {
        [$path:path] $site:tt $name:tt static $head:tt $static:ident [$ty:ty] $explicit:tt { $value:expr }
    }) => {
        $crate::__replace! { $id $symbol $hidden $site static $head $static [$ty] $explicit {
            $crate::__private::check_static::<$path, $ty>(&raw const $static, $number);
            $crate::__private::check_storage(&raw const $static, &raw const __LINKAGE_OVERRIDE);
            $value
        } }
        $crate::__only_override!($id, $weak, $name);
    };

    (WeakFunction $facts:tt $request:tt) => {
        $crate::__overrides! { @refuse ["this weak default is a function, so its override must be one too"] $request }
    };
    (WeakStatic $facts:tt $request:tt) => {
        $crate::__overrides! { @refuse ["this weak default is a static, so its override must be one too"] $request }
    };
    (Vector $facts:tt $request:tt) => {
        $crate::__overrides! { @refuse ["this is an interrupt vector: write `#[linkage::handler(…)]` instead"] $request }
    };
    (@refuse $message:tt { $path:tt $site:tt $name:tt static $head:tt $static:ident $ty:tt $explicit:tt $value:tt }) => {
        $crate::__refuse_entry! { $path $message static $head $static $name $ty $value }
    };
    (@refuse $message:tt { $path:tt $($subject:tt)* }) => {
        $crate::__private::error_at! { $path $message }
    };
    ($kind:ident $place:tt $number:tt $name:tt $request:tt) => {
        $crate::__overrides! { $kind [] $request }
    };
    ($kind:ident $facts:tt $request:tt) => {
        $crate::__overrides! { @refuse ["this is not weak: mark it `#[linkage::linkage(weak)]`"] $request }
    };
}

/// Records an override, and makes a second one fail the build. The symbols alone would not under fat
/// LTO, where the later alias replaces the earlier.
#[doc(hidden)]
#[macro_export]
macro_rules! __only_override {
    ($id:expr, $weak:expr, $name:expr) => {
        $crate::__claim!(::core::concat!(
            "linkage.two_overrides_of.",
            $weak,
            ".",
            $id
        ));
        $crate::__note_of!("override", $name, $id);
    };
}

/// Handles a vector. The request is `[path] name entry`.
#[doc(hidden)]
#[macro_export]
macro_rules! __handler {
    (default $request:tt) => {
        $crate::__handler! { Vector [$crate::__default_handler!()] $request }
    };
    (Vector [$vector:expr] { $path:tt $name:tt $entry:ident }) => {
        $crate::__if_assembler! {
            $crate::__strong_alias!($vector, $vector, [], $entry);
            $crate::__claim!(::core::concat!("linkage.two_handlers_for.", $vector));
            $crate::__note_of!("override", $name, $vector);
        }
    };
    ($kind:ident $place:tt $number:tt $name:tt $request:tt) => {
        $crate::__handler! { $kind [] $request }
    };
    ($kind:ident $facts:tt { $path:tt $($subject:tt)* }) => {
        $crate::__private::error_at! {
            $path ["this is not a vector: name one from a `linkage::vector_table!`, or write `default`"]
        }
    };
}

/// The symbol of the handler for vectors that have none.
#[doc(hidden)]
#[macro_export]
macro_rules! __default_handler {
    () => {
        "LINKAGE_DEFAULT_HANDLER"
    };
}

/// The static of a vector table. Each vector is a weak alias of one stub, since an alias cannot follow
/// another weak symbol to its override. Where the default handler is in the same file, as under fat LTO,
/// they alias that instead, and the linker drops the stub.
#[doc(hidden)]
#[macro_export]
macro_rules! __vectors {
    ($section:literal $len:literal [$($vector:ident $symbol:literal)*] [$($slot:tt)*]) => {
        /// The table, with `None` in each reserved slot.
        #[used]
        #[unsafe(link_section = $section)]
        pub static VECTORS: [::core::option::Option<unsafe extern "C" fn()>; $len] = {
            unsafe extern "C" {
                $(#[link_name = $symbol] fn $vector();)*
                #[link_name = $crate::__default_handler!()]
                fn __linkage_default();
            }
            // Naked, so that they are as small in every profile.
            #[unsafe(naked)]
            extern "C" fn __linkage_unhandled() {
                ::core::arch::naked_asm!($crate::__far_jump!(), target = sym __linkage_default)
            }
            #[unsafe(naked)]
            extern "C" fn __linkage_halt() {
                ::core::arch::naked_asm!("2:", ::core::concat!($crate::__jump!(), " 2b"))
            }
            $crate::__weak_alias!($crate::__default_handler!(), $crate::__default_handler!(), [], __linkage_halt);
            $crate::__late_directives! {
                "/* {stub} */",
                ::core::concat!(".ifdef ", $crate::__spell!(local $crate::__default_handler!()), "_strong"),
                $($crate::__weak_definition!($symbol, $symbol, $crate::__default_handler!()),)*
                ".else",
                $($crate::__weak_definition!($symbol, $symbol, "{stub}"),)*
                ".endif",
                ; stub = __linkage_unhandled
            }
            $crate::__claim!($(::core::concat!("linkage.two_tables_declare_the_vector.", $symbol)),*);
            $crate::__note_of!("vectors", "VECTORS" $(, $symbol)*);
            [$($slot),*]
        };
    };
}
