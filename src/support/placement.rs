//! Checks that a static suits its section and its declaration, at compile time.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

/// An address that a static holds only to keep its target.
#[repr(transparent)]
pub struct Address(pub *const ());

// SAFETY: it is never followed.
unsafe impl Sync for Address {}

/// Fails the build. It compiles faster than a `panic!` of its caller's own.
#[track_caller]
pub const fn refuse(message: &str) {
    panic!("{}", message)
}

/// Checks that a static has the type `T`. Generated code holds copies of a user's type, which another
/// attribute may have changed since, and in which a macro may expand differently each time.
pub const fn check_address<T>(_static: *const T) {}

/// Checks that what is stored can be read as it was declared, for the reason that [`check_address`] gives.
pub const fn check_storage<T: 'static>(_declared: *const T, _stored: *const T) {}

/// Gives a type `'static` for each lifetime that it leaves out, as a static does and an `extern` block
/// does not.
pub trait Elided {
    /// The type, with all its lifetimes.
    type Static;
}

impl<T> Elided for fn(&'static ()) -> T {
    type Static = T;
}

/// Checks that a `static mut` could be an immutable one.
pub const fn shareable<T: Sync>(_: *const T) {}

/// A value that the compiler must assume has whatever interior mutability `T` has.
pub const fn no_values<T>(_like: *const T) -> [T; 0] {
    []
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

/// A type that makes no promise about its bytes.
#[diagnostic::on_unimplemented(
    message = "start-up code is not known to fill this section, so a `{Self}` in it could hold garbage",
    label = "make this a `core::mem::MaybeUninit`, or add `unsafe` to the attribute"
)]
pub trait Uninitialised {}

impl<T> Uninitialised for MaybeUninit<T> {}
impl<T: Uninitialised, const N: usize> Uninitialised for [T; N] {}

/// Checks that a static needs no initialisation.
pub const fn uninitialised<T: Uninitialised>(_: *const T) {}

/// A type all of whose bytes are initialised. Constant evaluation fails on padding, so it can read only these.
///
/// # Safety
/// The type has no padding and no `MaybeUninit`.
pub unsafe trait Dense {}

macro_rules! dense {
    ($([$($generics:tt)*] $($ty:ty),*;)*) => {$(dense! { @each [$($generics)*] $($ty),* })*};
    (@each $generics:tt $($ty:ty),*) => {$(dense! { @one $generics $ty })*};
    (@one [$($generics:tt)*] $ty:ty) => {
        // SAFETY: it is a number, an address, or a run of those.
        unsafe impl<$($generics)*> Dense for $ty {}
    };
}

dense! {
    [] u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64, bool, char;
    [T: ?Sized] &T;
    [T] Option<&T>;
    [T: Dense, const N: usize] [T; N];
}
if_supported! {
    use core::sync::atomic::*;
    dense! {
        [] AtomicBool, AtomicU8, AtomicI8, AtomicU16, AtomicI16, AtomicUsize, AtomicIsize;
        [T] AtomicPtr<T>;
    }
    #[cfg(not(target_pointer_width = "16"))]
    dense! { [] AtomicU32, AtomicI32; }
    #[cfg(target_has_atomic = "64")]
    dense! { [] AtomicU64, AtomicI64; }
}

/// `Readable::<T>::LEN` is the size of a concrete [`Dense`] `T`, and otherwise 0: an inherent constant
/// wins over a trait's where its bounds hold.
pub struct Readable<T>(PhantomData<T>);

impl<T: Dense> Readable<T> {
    /// All of its bytes.
    pub const LEN: usize = size_of::<T>();
}

/// What [`Readable`] falls back on.
pub trait Unreadable {
    /// None of its bytes.
    const LEN: usize = 0;
}

impl<T> Unreadable for Readable<T> {}

/// Checks that the `len` bytes at `start` are zeros, as far as that is quick. The assembler checks the rest.
///
/// # Safety
/// It is called at compile time, where a bad read fails the build.
#[track_caller]
pub const unsafe fn check_zeros<T>(start: *const T, len: usize) {
    let mut checked = 0;
    while checked < len && checked < 4096 {
        assert!(
            // SAFETY: the caller's promise.
            unsafe { *start.cast::<u8>().add(checked) } == 0,
            "this section holds only zeros, and the static's value has other bytes; put it in `.data`, or start it at zero"
        );
        checked += 1;
    }
}
