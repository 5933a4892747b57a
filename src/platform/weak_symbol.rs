//! Weak items as weak symbols, which the linker resolves.

/// Expands to `$refusal` where a weak item cannot have a symbol of the user's choice.
#[doc(hidden)]
#[macro_export]
macro_rules! __unless_weak_symbols {
    ($($refusal:tt)*) => {};
}

/// Defines `$callee`, which calls the override of `$name` or else `$default`. `$declaration` declares
/// `__linkage_symbol`.
#[doc(hidden)]
#[macro_export]
macro_rules! __weak_function {
    (
        $id:literal $name:literal $hidden:tt $default:ident $callee:ident [$pointer:ty]
        [$($lint:tt)*] $abi:literal { $($declaration:tt)* }
    ) => {
        $($lint)*
        unsafe extern $abi {
            #[link_name = $crate::__spell!(link_name $name)]
            $($declaration)*
        }
        // SAFETY: the default and the override are checked against `$pointer`, not against the declaration.
        const $callee: $pointer = unsafe { ::core::mem::transmute(__linkage_symbol as *const ()) };
        $crate::__weak_function!(@alias $id $name $hidden $default);
    };
    // On Mach-O, lld moves every symbol at a replaced default's address to the override, and the optimiser
    // gives functions with equal code one address. It never merges naked functions.
    (@alias $id:literal $name:literal $hidden:tt $default:ident) => {
        #[cfg(target_vendor = "apple")]
        const _: () = {
            #[unsafe(naked)]
            extern "C" fn __linkage_unshared() {
                ::core::arch::naked_asm!(::core::concat!($crate::__jump!(), " {}"), sym $default)
            }
            $crate::__weak_alias!($id, $name, $hidden, __linkage_unshared);
        };
        #[cfg(not(target_vendor = "apple"))]
        $crate::__weak_alias!($id, $name, $hidden, $default);
    };
}

/// Defines the static `$default`, and makes it the default for `$name`.
#[doc(hidden)]
#[macro_export]
macro_rules! __weak_static {
    ($id:literal $name:literal $hidden:tt [$($attribute:tt)*] $default:ident [$ty:ty] { $value:expr }) => {
        $($attribute)*
        static $default: $ty = $value;
        $crate::__weak_alias!($id, $name, $hidden, $default);
    };
}

/// Defines the override of a weak function or static.
#[doc(hidden)]
#[macro_export]
macro_rules! __replace {
    ($id:literal $name:literal $hidden:tt $site:tt fn $function:tt [$pointer:ty]) => {
        const _: $pointer = $function;
        $crate::__strong_alias!($id, $name, $hidden, $function);
    };
    (
        $id:literal $name:literal $hidden:tt $site:tt
        static [$($head:tt)*] $static:ident [$ty:ty] [$explicit:ty] $value:tt
    ) => {
        // The optimiser takes two statics to be at two addresses, so both names are the one symbol.
        unsafe extern "Rust" {
            #[link_name = $name]
            $($head)* safe static $static: $explicit;
        }
        const _: () = {
            static __LINKAGE_OVERRIDE: $ty = $value;
            $crate::__strong_alias!($id, $name, $hidden, __LINKAGE_OVERRIDE);
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __first_priority_after_overrides {
    () => {
        ".00000"
    };
}
