//! The type that a set or a weak item leaves under its name, and the checks that use it.

use core::marker::PhantomData;
use core::ops::Deref;

use crate::ordered::{MapRecord, Record};
use crate::{Map, OrderedSet, Set};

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
    /// What entries sort by.
    type Key;
    /// What the section holds.
    type Stored;
}

impl<T> Contents for Set<T> {
    type Element = T;
    type Key = ();
    type Stored = T;
}

impl<T> Contents for OrderedSet<T> {
    type Element = T;
    type Key = i32;
    type Stored = Record<i32, T>;
}

impl<K, V> Contents for Map<K, V> {
    type Element = V;
    type Key = K;
    type Stored = MapRecord<K, V>;
}

impl<T> Contents for Weak<T> {
    type Element = T;
    type Key = ();
    type Stored = T;
}

/// The type of a declaration. The associated types are those of its [`Contents`].
#[diagnostic::on_unimplemented(
    message = "this path names more than one thing",
    label = "import the declaration by name, or write its full path"
)]
#[expect(missing_docs, reason = "`Contents` explains them")]
pub trait Declared {
    /// The declaration's macro has this identity too.
    const ID: u64;
    type Element;
    type Key;
    type Stored;
}

impl<C: Contents, const ID: u64> Declared for fn(Identity<'static, ID>) -> C {
    const ID: u64 = ID;
    type Element = C::Element;
    type Key = C::Key;
    type Stored = C::Stored;
}

/// Holds only for the very same type: the bytes are read as it, so no coercion will do.
#[diagnostic::on_unimplemented(
    message = "this static is a `{Self}`, but a `{Expected}` is expected",
    label = "declare it as `{Expected}`"
)]
pub trait Exactly<Expected> {}

impl<T> Exactly<T> for T {}

/// Checks that `D` is the declaration whose macro gave `id`. Macros and types are looked up apart, so
/// imports could make one path name the macro of one declaration and the type of another.
#[track_caller]
pub const fn check_declared<D: Declared>(id: u64) {
    assert!(
        id == D::ID,
        "this path names more than one thing: import the declaration by name, or write its full path"
    );
}

/// A static that fills itself when it is first dereferenced.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` has its value already, so there is nothing to initialise",
    label = "make this a `std::sync::LazyLock`, or remove `#[linkage::init]`"
)]
pub trait Lazy: Deref {}

#[diagnostic::do_not_recommend]
impl<T: Deref> Lazy for T {}

/// Fills `lazy`.
pub fn force<T: Lazy>(lazy: &T) {
    let _: &T::Target = lazy;
}

/// Checks that two paths name one function. The error shows this name, so it holds the remedy.
pub const fn write_the_full_path_of_this_function<F>(_named: &F, _found: &F) {}

/// As [`check_declared`], and also that `T` is the type that `D` takes.
#[track_caller]
pub const fn check_element<D: Declared, T: Exactly<D::Element>>(id: u64) {
    check_declared::<D>(id);
}
