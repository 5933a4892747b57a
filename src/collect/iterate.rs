//! Reading a registry.

use core::convert::Infallible;
use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::ops::Deref;
use core::ptr;

use super::table;
use super::tag::Tag;
use super::{Collect, CollectByKey, Walk};
use crate::Key;
use crate::ordered::SortKey;

/// The entry that has `key`, in the registry of `T`.
///
/// ```
/// struct Route(fn() -> u16);
/// linkage::collect!(Route, key = &'static str);
/// linkage::submit!(Route(|| 200), key = "/login");
///
/// fn main() {
///     assert_eq!(linkage::get::<Route>("/login").map(|route| route.0()), Some(200));
/// }
/// ```
///
/// # Panics
/// If two entries have that key.
///
/// # Platforms
/// As for [`collect!`](crate::collect!).
#[inline]
#[must_use]
pub fn get<T: CollectByKey>(key: <T::Key as Key>::Query<'_>) -> Option<&'static T> {
    // SAFETY: the state is a static of this type's own, so its table has these keys, and addresses of a `T`.
    unsafe {
        let known = when!(paged {
            (*T::__REGISTRY.state).cache().and_then(|cache| cache.by_key.find::<T::Key>(key))
        } else {
            None
        });
        let address = match known {
            Some(address) => address,
            None => search::<T>(key),
        };
        address.cast::<T>().as_ref()
    }
}

/// The address of the entry that has `key`, or null. It also builds the table that later calls use.
#[cold]
fn search<T: CollectByKey>(key: <T::Key as Key>::Query<'_>) -> *const () {
    when! { paged {
        // SAFETY: the state is a static.
        unsafe { &*T::__REGISTRY.state }.index_keys::<T>();
    } else {} }
    let tag = Tag::keyed::<T>(key);
    let found = table::first_not(&|member| member.key.compare(&tag).is_lt())
        .filter(|first| first.key.compare(&tag).is_eq());
    // Going on to the next record panics if that has the same key.
    found
        .inspect(|member| _ = table::following(member))
        .map_or(ptr::null(), |member| member.value)
}

/// The type of the value [`iter`](crate::iter). It is an enum because only a variant can be a value that has a
/// type parameter.
pub enum Everything<T> {
    /// The entries of the registry of `T`.
    #[expect(
        non_camel_case_types,
        reason = "users write it as they would a function"
    )]
    iter,
    #[doc(hidden)]
    Never(Infallible, PhantomData<fn() -> T>),
}

impl<T: Collect> IntoIterator for Everything<T> {
    type Item = &'static T;
    type IntoIter = Submitted<T>;

    #[inline]
    fn into_iter(self) -> Submitted<T> {
        Submitted::new()
    }
}

/// Makes `iter::<T>()` a call.
impl<T: Collect> Deref for Everything<T> {
    type Target = fn() -> Submitted<T>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &(Submitted::new as fn() -> Submitted<T>)
    }
}

/// The entries of a type's registry, in order. [`iter`](type@crate::iter) gives it.
///
/// ```
/// struct Flag(&'static str);
/// linkage::collect!(Flag);
/// linkage::submit!(Flag("verbose"));
/// linkage::submit!(Flag("help"), order = -1);
///
/// fn main() {
///     let flags: linkage::Submitted<Flag> = linkage::iter::<Flag>();
///     assert!(flags.map(|flag| flag.0).eq(["help", "verbose"]));
/// }
/// ```
///
/// # Platforms
/// As for [`collect!`](crate::collect!).
pub struct Submitted<T: 'static> {
    walk: Walk,
    entry: PhantomData<&'static T>,
}

impl<T: Collect> Submitted<T> {
    #[inline]
    fn new() -> Self {
        Self {
            // SAFETY: it is from an impl of `Collect`.
            walk: unsafe { Walk::new(T::__REGISTRY) },
            entry: PhantomData,
        }
    }
}

impl<T> Iterator for Submitted<T> {
    type Item = &'static T;

    #[inline]
    fn next(&mut self) -> Option<&'static T> {
        match self.walk.next() {
            // SAFETY: the walk began in the registry of `T`, and never leaves it.
            Some(address) => Some(unsafe { &*(address.as_ptr() as *const T) }),
            None => None,
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.walk.size_hint()
    }
}

impl<T> FusedIterator for Submitted<T> {}

impl<T> Clone for Submitted<T> {
    fn clone(&self) -> Self {
        Self {
            walk: self.walk.clone(),
            entry: PhantomData,
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for Submitted<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.clone()).finish()
    }
}
