//! Descriptions of types, as `#[derive(Describe)]` leaves them.

mod name;
mod read;

use std::ops::Index;

use linkage::format::Shape;

use crate::Summary;

/// A type and every type that it leads to. They may form cycles, so they refer to each other by [`TypeId`].
#[derive(Clone, Debug)]
pub struct Types(Vec<Type>);

/// One of a [`Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(usize);

impl Types {
    /// The type whose description was read. The others are those of its fields and arguments.
    pub const ROOT: TypeId = TypeId(0);

    /// Every type, nearest the root first.
    pub fn ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.0.len()).map(TypeId)
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.0[id.0]
    }
}

/// The layout of a type. It has been checked to have the parts that its shape calls for.
#[derive(Clone, Debug)]
pub struct Type {
    /// How to read it.
    pub shape: Shape,
    /// Its name without arguments; with the module path for a struct or enum.
    pub name: String,
    /// Its size.
    pub size: u64,
    /// Its alignment.
    pub align: u64,
    /// Whether it is `repr(C)`.
    pub is_repr_c: bool,
    /// An array's length.
    pub length: u64,
    /// The types it is built from. A function's are left out.
    pub arguments: Vec<TypeId>,
    /// Its fields, in the order written. An enum's one field is its tag.
    pub fields: Vec<Field>,
    /// Its variants. An enum's are ordered by tag.
    pub variants: Vec<Variant>,
    /// Its one-line summary.
    pub summary: Option<Summary>,
    path_len: usize,
}

/// A part of a value.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name or index; empty if it is skipped.
    pub name: String,
    /// Its distance from the start of the whole value.
    pub offset: u64,
    /// Its size.
    pub size: u64,
    /// Its type, unless it is skipped.
    pub ty: Option<TypeId>,
    /// How often the type's summary shows it.
    pub(crate) mentions: u64,
}

/// A variant of an enum.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its name.
    pub name: String,
    /// The tag that selects it, as an unsigned number of the tag's size.
    pub tag: u128,
    /// Its fields.
    pub fields: Vec<Field>,
}

impl Type {
    /// Whether it is a `Cow`, which reads as the reference that is its first field.
    pub(crate) fn is_cow(&self) -> bool {
        self.name == "alloc::borrow::Cow"
            && self.fields.first().is_some_and(|field| field.ty.is_some())
    }

    /// Its name without the module path.
    pub fn short_name(&self) -> &str {
        &self.name[self.path_len..]
    }

    /// Its own fields, then those of each variant.
    pub fn all_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields
            .iter()
            .chain(self.variants.iter().flat_map(|variant| &variant.fields))
    }
}

impl Field {
    /// Its part of `value`, which is as long as the type that has the field.
    pub(crate) fn of<'a>(&self, value: &'a [u8]) -> &'a [u8] {
        &value[self.offset as usize..][..self.size as usize]
    }
}
