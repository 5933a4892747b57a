//! The second half of each procedural macro.
//!
//! A declaration leaves a macro and a type under its own name, so `use` carries them along. Whatever
//! refers to it calls that macro, which calls back one of the macros here with the declaration's facts:
//! `callback! { Kind facts… { request } }`. The type lets rustc check the two against each other.

mod declared;
mod overrides;
mod routines;
#[macro_use]
mod sets;

use crate::format::{self, Bounds, Descriptor, Kind, RecordLayout, Text, TypeRef};

pub(crate) mod support {
    pub use super::declared::*;
    pub use super::{Address, Uninitialised, descriptor, no_values, shareable, uninitialised};
    pub use crate::gate::Gate;
    pub use crate::{__items as items, __wait as wait};
}

/// An address that a static holds only to keep its target.
#[repr(transparent)]
pub struct Address(pub *const ());

// SAFETY: it is never followed.
unsafe impl Sync for Address {}

/// A value that the compiler must assume has whatever interior mutability `T` has.
pub const fn no_values<T>(_like: *const T) -> [T; 0] {
    []
}

/// Checks that a `static mut` could be an immutable one.
pub const fn shareable<T: Sync>(_: *const T) {}

/// A type that makes no promise about its bytes.
#[diagnostic::on_unimplemented(
    message = "start-up code does not initialise this section, so a `{Self}` in it would hold garbage",
    label = "make this a `core::mem::MaybeUninit`, or add `unsafe` to the attribute"
)]
pub trait Uninitialised {}

impl<T> Uninitialised for core::mem::MaybeUninit<T> {}
impl<T: Uninitialised, const N: usize> Uninitialised for [T; N] {}

/// Checks that a static needs no initialisation.
pub const fn uninitialised<T: Uninitialised>(_: *const T) {}

/// The descriptor of a plain set of an undescribed `T`.
pub const fn descriptor<T>(
    this: *const Descriptor,
    kind: Kind,
    [path, package, package_version, compiler, element_name]: [&'static str; 5],
    bounds: Bounds,
) -> Descriptor {
    Descriptor {
        magic: format::MAGIC,
        version: format::VERSION,
        this,
        kind,
        path: Text::of(path),
        package: Text::of(package),
        package_version: Text::of(package_version),
        compiler: Text::of(compiler),
        element_name: Text::of(element_name),
        element_size: size_of::<T>(),
        element_align: align_of::<T>(),
        element: TypeRef::NONE,
        key: TypeRef::NONE,
        record: RecordLayout::NONE,
        bounds,
    }
}

/// Lets one `cfg` cover several items.
#[doc(hidden)]
#[macro_export]
macro_rules! __items {
    ($($items:tt)*) => { $($items)* };
}

/// Puts off `$items` until rustc next resolves imports.
#[doc(hidden)]
#[macro_export]
macro_rules! __wait {
    ($alias:ident $items:tt) => {
        use $crate::__private as $alias;
        $alias::items! $items
    };
}

/// Defines symbols, so that a second claim of a name fails the build with a message that holds it.
#[doc(hidden)]
#[macro_export]
macro_rules! __claim {
    ($($name:expr),*) => {
        $(const _: () = { $crate::__private::claim_in_block!([$name] [$name]); };)*
    };
}

/// Leaves a text note of the given fields for `linkage list` and the debugger scripts.
#[doc(hidden)]
#[macro_export]
macro_rules! __note_of {
    ($kind:literal, $name:expr $(, $field:expr)*) => {
        $crate::__note!(::core::concat!(
            $crate::__fixed_name!(note prefix), " ", $kind, " ", ::core::module_path!(), "::", $name
            $(, " ", $field)*
        ));
    };
}

/// Only a type without interior mutability can be borrowed in a constant. Stable Rust has no other test,
/// so the remedy is in the macro's name, which the error shows.
#[doc(hidden)]
#[macro_export]
macro_rules! __a_static_with_interior_mutability_needs_unsafe_to_go_in_this_section {
    ($name:ident: $ty:ty) => {
        const __LINKAGE_CHECK: &[$ty; 0] = &$crate::__private::no_values(&raw const $name);
    };
}
