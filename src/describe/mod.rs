//! Puts a type's layout in the binary. Every size and offset comes from the compiler.

mod builtin;
#[cfg(feature = "alloc")]
mod cow;
mod lifetimes;
mod niche;
mod private_fields;
mod ranges;

use core::ffi::CStr;
use core::marker::PhantomData;

use crate::format::{Shape, Type, TypeRef};
use niche::Niche;

/// A type whose layout tools can read from a binary. [Derive](macro@crate::Describe) it.
///
/// A set of such a type picks the description up. `linkage dump` then decodes its entries, and
/// `for_each_image` can prove that a [plugin](crate::guide::plugins) agrees about them. `Cow<str>` and `Cow<[T]>` implement
/// it with the `alloc` feature.
///
/// ```
/// #[derive(linkage::Describe)]
/// struct Setting<T: linkage::Describe> {
///     name: &'static str,
///     default: T,
/// }
///
/// #[linkage::set]
/// static LIMITS: linkage::Set<Setting<u32>>;
///
/// linkage::submit!(LIMITS, Setting { name: "retries", default: 3 });
///
/// fn main() {
///     assert_eq!(LIMITS[0].default, 3);
/// }
/// ```
///
/// # Safety
/// The description must be true, which only the derive macro can see to.
///
/// # Platforms
/// It exists wherever a [`Set`](crate::Set) does.
#[diagnostic::on_unimplemented(
    message = "the layout of `{Self}` is not described",
    label = "this type needs a description",
    note = "add `#[derive(linkage::Describe)]` to the type, or `#[describe(skip)]` to the field"
)]
pub unsafe trait Describe: Sized {
    #[doc(hidden)]
    const TYPE: TypeRef;
    #[doc(hidden)]
    const PARTS: Parts = &[];
    #[doc(hidden)]
    const NICHE: Option<Niche> = Niche::among::<Self>(Self::PARTS);
    /// Whether it may have a lifetime, even `'static`, outside a `PhantomData`. Of a struct or enum only the
    /// arguments count.
    #[doc(hidden)]
    const HAS_LIFETIMES: bool = true;
    /// See [`LIFETIMES_SHOWN`](crate::format::flags::LIFETIMES_SHOWN).
    #[doc(hidden)]
    const SHOWS_LIFETIMES: bool = false;
}

/// The offset and the niche of each field of a struct.
pub type Parts = &'static [(usize, Option<Niche>)];

/// The offset of the field at `index`.
pub const fn offset<T: Describe>(index: usize) -> usize {
    T::PARTS[index].0
}

pub(crate) mod support {
    pub use super::builtin::{FUNCTION_NICHE, integer};
    pub use super::lifetimes::{Ask, Equal, Meets, Unmet};
    pub use super::niche::{Niche, tag_of};
    pub use super::{Enclosing, Named, Object, Parts, Probe, Undescribed, offset};
}

/// `Probe::<T>::TYPE` is the description of a concrete `T`, or null: an inherent constant wins over a
/// trait's where its bounds hold.
pub struct Probe<T: ?Sized>(PhantomData<T>);

impl<T: Describe> Probe<T> {
    /// The description.
    pub const TYPE: TypeRef = T::TYPE;
    /// Whether it may have a lifetime.
    pub const HAS_LIFETIMES: bool = T::HAS_LIFETIMES;
}

impl Probe<str> {
    /// It has none.
    pub const HAS_LIFETIMES: bool = false;
}

impl Probe<CStr> {
    /// It has none.
    pub const HAS_LIFETIMES: bool = false;
}

/// What [`Probe`] falls back on.
pub trait Undescribed {
    /// No description.
    const TYPE: TypeRef = TypeRef::NONE;
    /// Nothing is known.
    const HAS_LIFETIMES: bool = true;
}

impl<T: ?Sized> Undescribed for Probe<T> {}

/// A derived type's name, which unlike its description does not depend on its fields.
pub trait Named {
    /// The module path and name.
    const NAME: &'static str;
}

/// Stands for a generic type inside its own fields. There are no generic statics to close that cycle.
#[repr(transparent)]
pub struct Enclosing<T>(T);

// SAFETY: it has `T`'s layout, and says to read it as `T`.
unsafe impl<T: Named> Describe for Enclosing<T> {
    const TYPE: TypeRef = TypeRef::new(&Type::of::<T>(Shape::Enclosing, T::NAME));
}

/// Stands for a reference to a trait object, whose layout the compiler keeps to itself.
#[repr(transparent)]
pub struct Object<T>(T);

// SAFETY: it claims only a size and an alignment.
unsafe impl<T> Describe for Object<T> {
    const TYPE: TypeRef = TypeRef::new(&Type::of::<T>(Shape::Opaque, "&dyn _"));
}
