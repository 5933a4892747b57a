//! Weak items without weak symbols. Each lives in an exported variable, which an early constructor of
//! the override writes to.

#[doc(hidden)]
#[macro_export]
macro_rules! __unless_weak_symbols {
    ($($refusal:tt)*) => { $($refusal)* };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __weak_function {
    (
        $id:literal $name:literal $hidden:tt $default:ident $callee:ident [$pointer:ty]
        $lint:tt $abi:literal $declaration:tt
    ) => {
        #[unsafe(export_name = $name)]
        static mut $callee: $pointer = $default;
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __weak_static {
    ($id:literal $name:literal $hidden:tt [$($attribute:tt)*] $default:ident [$ty:ty] { $value:expr }) => {
        $($attribute)*
        #[unsafe(export_name = $name)]
        static mut $default: $ty = {
            $crate::__private::shareable(&raw const $default);
            $value
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __replace {
    (@write $name:literal $site:tt [$ty:ty] $value:tt) => {
        const _: () = {
            static __LINKAGE_OVERRIDE: $ty = $value;
            $crate::__anchor!($site);
            $crate::__early!({
                unsafe extern "Rust" {
                    #[link_name = $name]
                    static mut __LINKAGE_WEAK: $ty;
                }
                // wasm runs constructors again before each exported function.
                static WRITTEN: $crate::__private::Gate = $crate::__private::Gate::new();
                if WRITTEN.enter() {
                    // SAFETY: the types were checked to be equal, no code of the program has run yet, and
                    // the source is never used again.
                    unsafe { (&raw mut __LINKAGE_WEAK).copy_from(&raw const __LINKAGE_OVERRIDE, 1) };
                }
            });
        };
    };
    ($id:literal $name:literal $hidden:tt $site:tt fn $function:tt $pointer:tt) => {
        $crate::__replace!(@write $name $site $pointer $function);
    };
    (
        $id:literal $name:literal $hidden:tt $site:tt
        static [$($head:tt)*] $static:ident $ty:tt [$explicit:ty] $value:tt
    ) => {
        // Both names must lead to one value.
        unsafe extern "Rust" {
            #[link_name = $name]
            $($head)* safe static $static: $explicit;
        }
        $crate::__replace!(@write $name $site [$explicit] $value);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __first_priority_after_overrides {
    () => {
        ".00001"
    };
}
