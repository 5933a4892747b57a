//! Lets generated code ask the compiler what a path does with lifetimes.
//!
//! Trait selection ignores free lifetimes, but it tells apart those that a function pointer binds. So each
//! question is about a function pointer that binds the path's lifetimes.

use core::marker::PhantomData;

/// `Self` is as `Claim` says.
///
/// The derive macro makes three claims for `S<'a, 'b>`. One is `for<'a, 'b> fn(*mut S<'a, 'b>)`, and one the
/// same with a `*mut &'a ()` and a `*mut &'b ()` after it, which fix the order. An alias of `S` gives those
/// types only if it passes its lifetimes on unchanged. The last is `[(); 2]`, for the number of lifetimes.
///
/// # Safety
/// There are no other claims but [`Equal`].
pub unsafe trait Meets<Claim> {}

/// The claim to be `T`.
pub struct Equal<T>(PhantomData<T>);

// SAFETY: it is.
unsafe impl<T> Meets<Equal<T>> for T {}

/// `Ask::<T, Claim>::HOLDS` is the answer: an inherent constant wins over a trait's where its bounds hold.
pub struct Ask<T: ?Sized, Claim>(PhantomData<Claim>, PhantomData<T>);

impl<T: ?Sized + Meets<Claim>, Claim> Ask<T, Claim> {
    /// Yes.
    pub const HOLDS: bool = true;
}

/// What [`Ask`] falls back on.
pub trait Unmet {
    /// No.
    const HOLDS: bool = false;
}

impl<T: ?Sized, Claim> Unmet for Ask<T, Claim> {}
