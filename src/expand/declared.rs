//! The type that a set or a weak item leaves under its name, and the checks that use it.

use core::marker::PhantomData;

use crate::format::TypeRef;
use crate::ordered::Record;
use crate::{Key, Map, OrderedSet, Set};

/// A declaration's type is `fn(Identity<'static, ID>) -> Contents`. As a function's result, `Contents`
/// takes `'static` for the lifetimes that it leaves out, as it did in the static.
pub struct Identity<'a, const ID: u64>(PhantomData<&'a ()>);

/// The contents of a weak item's declaration: a static's type or a function's pointer.
pub struct Weak<T>(PhantomData<T>);

/// What a declaration holds.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one of linkage's sets",
    label = "write `linkage::Set<T>`, `linkage::OrderedSet<T>` or `linkage::Map<K, V>`"
)]
pub trait Contents {
    /// What users add.
    type Element;
    /// What the section holds.
    type Stored;
}

impl<T> Contents for Set<T> {
    type Element = T;
    type Stored = T;
}

impl<T> Contents for OrderedSet<T> {
    type Element = T;
    type Stored = Record<i32, T>;
}

impl<K, V> Contents for Map<K, V> {
    type Element = V;
    type Stored = Record<K, V>;
}

impl<T> Contents for Weak<T> {
    type Element = T;
    type Stored = T;
}

/// The type of the declaration whose macro gave `ID`. Imports could make a path name two unrelated ones.
#[diagnostic::on_unimplemented(
    message = "this path names more than one thing",
    label = "import the declaration by name, or write its full path"
)]
pub trait Declared<const ID: u64> {
    /// What users add.
    type Element;
    /// What the section holds.
    type Stored;
}

impl<C: Contents, const ID: u64> Declared<ID> for fn(Identity<'static, ID>) -> C {
    type Element = C::Element;
    type Stored = C::Stored;
}

/// Holds only for the very same type: the bytes are read as it, so no coercion will do.
#[diagnostic::on_unimplemented(
    message = "this static is a `{Self}`, but a `{Expected}` is expected",
    label = "declare it as `{Expected}`"
)]
pub trait Exactly<Expected> {}

impl<T> Exactly<T> for T {}

/// What an entry says if its macro and its type give two identities.
pub(crate) const AMBIGUOUS: &str =
    "this path names more than one thing: import the declaration by name, or write its full path";

/// As [`Declared`], for a caller that compares `ID` itself: rustc compiles each const argument as an item
/// of its own.
#[diagnostic::on_unimplemented(
    message = "this path names more than one thing",
    label = "import the declaration by name, or write its full path"
)]
pub trait Identified {
    /// What its macro must have given.
    const ID: u64;
    /// What users add.
    type Element;
}

impl<C: Contents, const ID: u64> Identified for fn(Identity<'static, ID>) -> C {
    const ID: u64 = ID;
    type Element = C::Element;
}

/// Checks that a static's type is the element type of `D`.
#[track_caller]
pub const fn check_entry<D: Identified, T: Exactly<D::Element>>(id: u64) {
    assert!(id == D::ID, "{}", AMBIGUOUS);
}

/// As [`check_entry`]. The address shows that the static really has the type `T`.
#[track_caller]
pub const fn check_static<D: Identified, T: Exactly<D::Element>>(_address: *const T, id: u64) {
    check_entry::<D, T>(id);
}

/// Checks that what is stored can be read as it was declared. The two have a copy each of the user's type,
/// which an attribute may change, and in which a macro may expand differently.
pub const fn check_storage<T: 'static>(_declared: *const T, _stored: *const T) {}

/// The declaration of an ordered set or a map. It repeats [`Identified`], since a supertrait slows a
/// large map's build by a thirtieth.
#[diagnostic::on_unimplemented(
    message = "this path names more than one thing",
    label = "import the declaration by name, or write its full path"
)]
pub trait Indexed {
    /// What its macro must have given.
    const ID: u64;
    /// What entries sort by.
    type Key;
    /// What users add.
    type Value: 'static;
    /// What the section holds.
    type Record;
}

impl<T: 'static, const ID: u64> Indexed for fn(Identity<'static, ID>) -> OrderedSet<T> {
    const ID: u64 = ID;
    type Key = i32;
    type Value = T;
    type Record = Record<i32, T>;
}

impl<K, V: 'static, const ID: u64> Indexed for fn(Identity<'static, ID>) -> Map<K, V> {
    const ID: u64 = ID;
    type Key = K;
    type Value = V;
    type Record = Record<K, V>;
}

/// The only kind of set that an alias may stand for.
#[diagnostic::on_unimplemented(
    message = "only a plain `Set` can be declared through an alias",
    label = "write `linkage::OrderedSet<T>` or `linkage::Map<K, V>` by that name"
)]
pub trait Plain {}

impl<T> Plain for Set<T> {}

/// Passes on a set whose type is an alias.
pub const fn aliased<S: Contents + Plain>(set: Set<S::Stored>) -> S {
    // SAFETY: the two types are one, and have no destructor.
    unsafe { (&raw const set).cast::<S>().read() }
}

/// The description of a key.
pub const fn key_type<K: Key>() -> TypeRef {
    K::TYPE
}
