//! Descriptions of types.

use super::{HEAD, List, Text, numbered};

numbered! {
    /// How to read a value of a [`Type`].
    Shape {
        /// Bytes whose meaning is unknown.
        Opaque = 0,
        /// An unsigned integer of `size` bytes.
        Unsigned = 1,
        /// A two's-complement integer.
        Signed = 2,
        /// An IEEE 754 number.
        Float = 3,
        /// A `bool`.
        Bool = 4,
        /// A `char`.
        Char = 5,
        /// `&str`. The two fields are the address and the length.
        Str = 6,
        /// `&CStr`. The two fields are as for `Str`; the text ends at its NUL.
        CStr = 7,
        /// A reference to a slice of the argument. The two fields are as for `Str`.
        Slice = 8,
        /// `length` values of the argument.
        Array = 9,
        /// A tuple of the fields.
        Tuple = 10,
        /// A reference to the argument.
        Reference = 11,
        /// A raw pointer, which readers do not follow.
        Pointer = 12,
        /// A function pointer, named by its signature. Arguments are its parameters, then its result.
        Function = 13,
        /// An atomic that holds the argument.
        Atomic = 14,
        /// The one field is a tag. The first variant is `None`; any other tag means the second.
        Option = 15,
        /// A struct of the fields. Arguments are its type parameters.
        Struct = 16,
        /// The one field is a tag, which selects a variant. Arguments are its type parameters.
        Enum = 17,
        /// The nearest enclosing struct or enum of this name, inside its own description.
        Enclosing = 18,
    }
}

/// The bits of [`Type::flags`].
pub mod flags {
    /// A struct's fields lie in the order written.
    pub const REPR_C: usize = 1;
    /// A struct is `packed`.
    pub const PACKED: usize = 2;
    /// A function's arguments are listed. One that has no description is null.
    pub const SIGNATURE: usize = 4;
    /// A function has Rust's calling convention, which differs between compilers.
    pub const RUST_ABI: usize = 8;
    /// A struct is `repr(transparent)`, so it is passed to functions as its field is.
    pub const TRANSPARENT: usize = 16;
    /// The compiler found that no alias hides a lifetime in a function's signature, or in the fields of a
    /// struct or enum that has lifetime parameters.
    pub const LIFETIMES_SHOWN: usize = 32;
}

/// A pointer to a [`Type`], or null. It is raw so that a type can refer to itself.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct TypeRef(pub *const Type);

// SAFETY: it points at a constant, and following it takes `unsafe`.
unsafe impl Sync for TypeRef {}

impl TypeRef {
    /// No description.
    pub const NONE: Self = Self(core::ptr::null());

    /// Points at `description`.
    pub const fn new(description: &'static Type) -> Self {
        Self(description)
    }
}

/// The layout of a type.
#[repr(C)]
pub struct Type {
    /// How to read it.
    pub shape: Shape,
    /// Its name without arguments; with the module path for a struct or enum.
    pub name: Text,
    /// Its size.
    pub size: usize,
    /// Its alignment.
    pub align: usize,
    /// See [`flags`].
    pub flags: usize,
    /// An array's length. For a struct or enum that has lifetime parameters, a digest of where it uses them.
    pub length: usize,
    /// The types it is built from. A parameter that only skipped fields use is null.
    pub arguments: List<TypeRef>,
    /// Its fields, in the order written.
    pub fields: List<Field>,
    /// Its variants.
    pub variants: List<Variant>,
    /// The template of a one-line summary, or nothing.
    pub summary: Text,
    /// No part of the format. It tells a type that is not generic from all others, which a constant cannot do by
    /// address; for any other it is 0.
    #[cfg(target_os = "none")]
    pub identity: usize,
}

impl Type {
    /// The size and alignment of `T`, with no parts.
    pub const fn of<T>(shape: Shape, name: &'static str) -> Self {
        Self {
            shape,
            name: Text::of(name),
            size: size_of::<T>(),
            align: align_of::<T>(),
            flags: 0,
            length: 0,
            arguments: List::new(&[]),
            fields: List::new(&[]),
            variants: List::new(&[]),
            summary: Text::of(""),
            #[cfg(target_os = "none")]
            identity: 0,
        }
    }

    /// The description of the struct or enum `T`. `lifetimes` is its digest.
    #[expect(
        clippy::too_many_arguments,
        reason = "rustc checks arguments faster than fields"
    )]
    pub const fn derived<T>(
        shape: Shape,
        name: &'static str,
        flags: usize,
        lifetimes: u64,
        arguments: &'static [TypeRef],
        fields: &'static [Field],
        variants: &'static [Variant],
        summary: &'static str,
        #[cfg_attr(not(target_os = "none"), expect(unused_variables))] identity: u64,
    ) -> Self {
        Self {
            shape,
            name: Text::of(name),
            size: size_of::<T>(),
            align: align_of::<T>(),
            flags,
            length: lifetimes as usize,
            arguments: List::new(arguments),
            fields: List::new(fields),
            variants: List::new(variants),
            summary: Text::of(summary),
            #[cfg(target_os = "none")]
            identity: identity as usize,
        }
    }
}

/// A part of a value.
#[repr(C)]
pub struct Field {
    /// Its name or index; empty if it is skipped.
    pub name: Text,
    /// Its distance from the start of the whole value, in a variant too.
    pub offset: usize,
    /// Its size.
    pub size: usize,
    /// Its type; null if it is skipped.
    pub description: TypeRef,
}

impl Field {
    /// A field of type `T`.
    pub const fn new<T>(name: &'static str, offset: usize, description: TypeRef) -> Self {
        Self {
            name: Text::of(name),
            offset,
            size: size_of::<T>(),
            description,
        }
    }
}

/// A variant of an enum.
#[repr(C)]
pub struct Variant {
    /// The tag that selects it, little-endian. Only as many bytes count as the tag has.
    pub tag: [u8; HEAD],
    /// Its name.
    pub name: Text,
    /// Its fields.
    pub fields: List<Field>,
}

impl Variant {
    /// A variant that `tag` selects.
    pub const fn new(name: &'static str, tag: u128, fields: &'static [Field]) -> Self {
        Self {
            tag: tag.to_le_bytes(),
            name: Text::of(name),
            fields: List::new(fields),
        }
    }
}
