//! Registering init and fini functions.

/// Calls `$callback` with the place of the init or fini records.
///
/// A record's private part may change in an incompatible release, so each has sections of its own.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_routine_place {
    (Init $callback:ident $($rest:tt)*) => { $crate::$callback! { (routines "init_0_1") $($rest)* } };
    (Fini $callback:ident $($rest:tt)*) => { $crate::$callback! { (routines "fini_0_1") $($rest)* } };
}

/// The initialiser of a `Routines`.
#[doc(hidden)]
#[macro_export]
macro_rules! __own_routines {
    ($kind:ident) => {{
        const __LINKAGE_STORAGE: $crate::__private::Storage = $crate::__with_routine_place!(
            $kind __storage, $crate::__private::Record<::core::primitive::i32, $crate::__private::Routine>
        );
        // SAFETY: only `__routine!` adds to the storage.
        unsafe { $crate::Set::__new(__LINKAGE_STORAGE, ::core::ptr::null()) }
    }};
}

/// With a Rust `dylib` this crate may be in another image, so each function asks for the bounds anew.
#[doc(hidden)]
#[macro_export]
macro_rules! __routines_of_this_image {
    ($kind:ident) => {{
        static __LINKAGE_ROUTINES: $crate::__private::Routines = $crate::__own_routines!($kind);
        &__LINKAGE_ROUTINES
    }};
}

/// Registers `$function`. Each `$after` is a `RoutineId`.
#[doc(hidden)]
#[macro_export]
macro_rules! __routine {
    ($kind:ident $shared:ident $site:tt $id:literal $name:literal $priority:literal $suffix:tt $function:tt [$($after:expr),*]) => {
        const _: () = {
            extern "C" fn __linkage_call() {
                ($function)()
            }
            static __LINKAGE_ROUTINE: $crate::__private::Routine = $crate::__private::Routine::new(
                $crate::__private::routine_id($id),
                $function as *const (),
                __linkage_call,
                &[$($after),*],
            );
            $crate::__with_routine_place! {
                $kind __record [$crate::__private::$shared] $site [$crate::__private::Routine] 0
                { $priority } defined __LINKAGE_ROUTINE $name [_]
            }
            $crate::__trigger!($kind $suffix {
                $crate::__private::trigger(
                    &__LINKAGE_ROUTINE,
                    $crate::__routines!($kind $shared),
                    $crate::format::Kind::$kind,
                    $priority,
                )
            });
        };
    };
}

/// The identity of the function that `after` names.
#[doc(hidden)]
#[macro_export]
macro_rules! __after {
    ($kind:ident $facts:tt $request:tt) => {
        $crate::__private::routine_id($crate::__private::after! { $kind $facts $request })
    };
    ($kind:ident $place:tt $number:tt $name:tt $request:tt) => {
        $crate::__after! { $kind [] $request }
    };
}

#[cfg(test)]
mod tests {
    macro_rules! series {
        () => {
            concat!(
                env!("CARGO_PKG_VERSION_MAJOR"),
                "_",
                env!("CARGO_PKG_VERSION_MINOR")
            )
        };
    }

    #[test]
    fn the_sections_carry_the_release_series() {
        assert!(include_str!("routines.rs").contains(concat!("\"init_", series!(), "\"")));
        assert!(include_str!("routines.rs").contains(concat!("\"fini_", series!(), "\"")));
    }
}
