//! Declaring a set, and adding to it.

/// The initialiser of a set's static.
#[doc(hidden)]
#[macro_export]
macro_rules! __declare {
    (
        $kind:ident $place:tt $id:literal $number:literal $set:ident [$($key:ty)?] $description:block
        [$name:literal $($fact:literal)*]
    ) => {{
        type __LinkageElement = <$set as $crate::__private::Declared<$number>>::Element;
        type __LinkageStored = <$set as $crate::__private::Declared<$number>>::Stored;
        const __LINKAGE_STORAGE: $crate::__private::Storage = $crate::__storage!($place, __LinkageStored);

        #[used]
        static __LINKAGE_DESCRIPTOR: $crate::format::Descriptor = $crate::format::Descriptor {
            element: $description,
            $(
                key: $crate::__private::key_type::<$key>(),
                record: __LinkageStored::LAYOUT,
            )?
            ..$crate::__private::descriptor::<__LinkageElement>(
                &raw const __LINKAGE_DESCRIPTOR,
                $crate::format::Kind::$kind,
                [::core::concat!(::core::module_path!(), "::", $name), $($fact),*],
                __LINKAGE_STORAGE.bounds(),
            )
        };

        $crate::__if_linked! {
            // The first claim names the set. The second catches two names with one hash.
            $crate::__claim!(
                ::core::concat!("linkage.two_crates_of_one_name_and_version_declare_the_set.", $name, ".", $id),
                ::core::concat!("linkage.two_sets_have_the_hash.", $id)
            );
            static __LINKAGE_PRESENCE: $crate::format::Presence = $crate::format::Presence {
                descriptor: &raw const __LINKAGE_DESCRIPTOR,
                bounds: __LINKAGE_STORAGE.bounds(),
            };
            $crate::__announce!(__LINKAGE_PRESENCE);
        }

        // SAFETY: only `__entry!` adds to the storage, and it checks each entry's type.
        let elements = unsafe {
            $crate::Set::<__LinkageStored>::__new(__LINKAGE_STORAGE, &raw const __LINKAGE_DESCRIPTOR)
        };
        $crate::__declare!(@finish $kind elements)
    }};
    (@finish Set $elements:ident) => {{
        $crate::__check_element!(__LinkageElement);
        $elements
    }};
    (@finish $kind:ident $elements:ident) => {{
        static __LINKAGE_STATE: $crate::__private::IndexState = $crate::__private::IndexState::new();
        $crate::$kind::__new($elements, &__LINKAGE_STATE)
    }};
}

/// Adds to a set. The request is `[path] site [parameter] subject`.
///
/// The subject is `static [head] NAME "name" [type] { value }`, `defined NAME "name" [type]` or
/// `value NAME "name" [_] { value }`. For the last two, the caller provides a block.
#[linkage_attr_macros::one_span]
#[doc(hidden)]
#[macro_export]
macro_rules! __entry {
    (Set $place:tt $number:tt $set_name:tt {
        [$set:path] $site:tt [] static [$($public:ident $($scope:tt)?)?] $name:ident $text:tt [$ty:ty] { $value:expr }
    }) => {
        $crate::__private::element! { $place [$($public $($scope)?)?] $name [$ty] {
            $crate::__private::check_entry::<$set, $ty>($number);
            $value
        } [$set] $site }
    };
    // Attributes could give the static another type. Checking that slows a large set's build by a tenth.
    (Set $place:tt $number:tt $set_name:tt {
        [$set:path] $site:tt [] static $head:tt $name:ident $text:tt [$ty:ty] { $value:expr }
    }) => {
        $crate::__private::element! { $place $head $name [$ty] {
            $crate::__private::check_static::<$set, $ty>($crate::__entry_address!($place $name), $number);
            $value
        } [$set] $site }
    };
    (Set $place:tt $number:tt $set_name:tt { [$set:path] $site:tt [] value $name:ident $text:tt [_] { $value:expr } }) => {
        $crate::__private::element! {
            $place [] $name [<$set as $crate::__private::Declared<$number>>::Element] $value [$set] $site
        }
    };

    (OrderedSet $place:tt $number:tt $set_name:tt {
        $set:tt $site:tt [] static [$($head:tt)*] $name:ident $text:tt [$ty:ty] { $value:expr }
    }) => {
        // Inside the static, the record shares its lint attributes.
        $($head)* static $name: $ty = {
            const _: () = {
                $crate::__record! { $place $set $site $set $number { 0 } defined $name $text [$ty] }
            };
            $value
        };
    };
    (OrderedSet $place:tt $number:tt $set_name:tt { $set:tt $site:tt [] $($subject:tt)* }) => {
        $crate::__record! { $place $set $site $set $number { 0 } $($subject)* }
    };
    (OrderedSet $place:tt $number:tt $set_name:tt { $set:tt $site:tt [order $at:tt $order:tt] $($subject:tt)* }) => {
        $crate::__record! { $place $set $site $set $number $order $($subject)* }
    };
    (Map ($kind:ident $id:tt) $number:tt $set_name:tt {
        $set:tt $site:tt [key $at:tt $key:tt $($literal:tt $plain:tt)?] $($subject:tt)*
    }) => {
        $crate::__record! { ($kind $id) $set $site $set $number $key $($subject)* }
        $($crate::__private::claim_key! {
            ["linkage: the key '", $literal, "' is registered twice in ", $set_name, " ", $id]
            ["linkage.key.", $plain, ".is_registered_twice_in.", $set_name, ".", $id]
        })?
    };

    (Map $place:tt $number:tt $set_name:tt { [$($set:tt)*] $site:tt [] $($subject:tt)* }) => {
        $crate::__refuse_entry! { [$($set)*] ["`" $set_name "` is a `Map`, so its entries need a key: add `key = …`"] $($subject)* }
    };
    (Map $place:tt $number:tt $set_name:tt { $set:tt $site:tt [order $at:tt $order:tt] $($subject:tt)* }) => {
        $crate::__refuse_entry! { [$at] ["`" $set_name "` is a `Map`, which is ordered by key: write `key = …` instead"] $($subject)* }
    };
    (Set $place:tt $number:tt $set_name:tt { $set:tt $site:tt [order $at:tt $order:tt] $($subject:tt)* }) => {
        $crate::__refuse_entry! {
            [$at] ["`" $set_name "` is a plain `Set`, which has no order: remove `order`, or declare an `OrderedSet`"] $($subject)*
        }
    };
    ($kind:ident $place:tt $number:literal $set_name:tt { $set:tt $site:tt [key $at:tt $($key:tt)*] $($subject:tt)* }) => {
        $crate::__refuse_entry! { [$at] ["`" $set_name "` is not a `Map`, so it has no keys: remove `key`, or declare a `Map`"] $($subject)* }
    };
    ($kind:ident $facts:tt { $set:tt $site:tt $parameter:tt $($subject:tt)* }) => {
        $crate::__refuse_entry! { $set ["this is not a set: name a static that has `#[linkage::set]`"] $($subject)* }
    };
}

/// Announces the entries that a crate adds to another crate's set. If that crate is in a Rust `dylib`, its
/// own announcement is in another image. COFF's markers cannot be repeated, so there it is left out.
#[doc(hidden)]
#[macro_export]
macro_rules! __contribute {
    ($kind:ident $place:tt $number:tt $set_name:tt { [$set:path] }) => {
        $crate::__private::once_per_set! { $number { $crate::__contribute! { @announce $place $number $set } } }
    };
    (@announce $place:tt $number:tt $set:path) => {
        $crate::__if_linked! {
            $crate::__by_format! {
                elf { $crate::__contribute! { @here $place $number $set } } bare {} coff {}
                macho { $crate::__contribute! { @here $place $number $set } } wasm {}
            }
        }
    };
    (@here $place:tt $number:tt $set:path) => {
        const _: () = {
            static __LINKAGE_PRESENCE: $crate::format::Presence = $crate::format::Presence {
                descriptor: $set.__elements().__descriptor(),
                bounds: $crate::__bounds!($place, <$set as $crate::__private::Declared<$number>>::Stored),
            };
            $crate::__announce!(__LINKAGE_PRESENCE);
        };
    };
    // `__entry!` reports what is not a set.
    ($($other:tt)*) => {};
}

/// Reports a mistake, and still defines the static so that no more errors follow.
#[doc(hidden)]
#[macro_export]
macro_rules! __refuse_entry {
    ($at:tt $message:tt static [$($head:tt)*] $name:ident $text:tt [$ty:ty] { $value:expr }) => {
        $crate::__private::error_at! { $at $message }
        $($head)* static $name: $ty = $value;
    };
    ($at:tt $message:tt $($subject:tt)*) => {
        $crate::__private::error_at! { $at $message }
    };
}

/// Adds a record of `$static` to `$set`, whose declaration is `$indexed` and has `$number`. Given a value,
/// it defines that static too. The call is in parentheses, which compile faster than a block.
#[linkage_attr_macros::one_span]
#[doc(hidden)]
#[macro_export]
macro_rules! __record {
    (
        $place:tt $set:tt ($package:tt $ordinal:tt) [$indexed:ty] $number:tt { $key:expr }
        $subject:ident $static:ident $name:tt [$ty:ty] $({ $value:expr })?
    ) => {
        $(static $static: <$indexed as $crate::__private::Indexed>::Value = $value;)?
        $crate::__private::element! { $place [] __LINKAGE_RECORD [<$indexed as $crate::__private::Indexed>::Record] (
            $crate::__private::record::<$indexed, $ty>(
                $number,
                $key,
                &$static,
                $crate::__slots!(),
                ::core::line!(),
                ::core::column!(),
                $ordinal,
                ::core::concat!(::core::module_path!(), "\0", $name, "\0", $package, "\0", ::core::file!()),
            )
        ) $set ($package $ordinal) }
    };
}
