//! Registries that are named by a type.
//!
//! `submit!(value)` has no path that could lead to a section's name. So the records of all types share one
//! section, each tagged with its type's registry. One sort brings each registry's records together.

mod iterate;
pub(crate) mod submit;
pub mod table;
mod tag;
#[cfg(all(unix, not(target_feature = "crt-static")))]
mod unix;
#[cfg(windows)]
mod windows;
when! { paged {
    mod cache;
    mod listed;
    pub use cache::RegistryState;
    use listed::Walk;
} else {
    mod ranked;
    pub use ranked::RegistryState;
    use ranked::Walk;
} }

pub use iterate::{Everything, Submitted, get};

pub(crate) mod value {
    pub use super::Everything::iter;
}

use crate::Key;

/// A type that has a registry. Only [`collect!`](crate::collect!) implements it.
///
/// ```
/// fn count<T: linkage::Collect>() -> usize {
///     linkage::iter::<T>().count()
/// }
///
/// struct Plugin;
/// linkage::collect!(Plugin);
/// linkage::submit!(Plugin);
///
/// fn main() {
///     assert_eq!(count::<Plugin>(), 1);
/// }
/// ```
///
/// # Safety
/// No other type has the same hidden parts.
///
/// # Platforms
/// As for [`collect!`](crate::collect!).
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no registry",
    label = "write `linkage::collect!(…)` for it, in the crate that defines it",
    note = "to add to a set, name the set first: `linkage::submit!(SET, value)`"
)]
pub unsafe trait Collect: Sync + Sized + 'static {
    #[doc(hidden)]
    const __REGISTRY: TypeRegistry;
}

/// What tells one type's registry from all others.
#[derive(Clone, Copy)]
pub struct TypeRegistry {
    /// The first bytes of its records.
    pub tag: u64,
    /// A static of its own.
    pub state: *const RegistryState,
}

/// A type whose registry has keys, from `collect!(Type, key = …)`.
///
/// ```
/// fn exists<T: linkage::CollectByKey<Key = u16>>(key: u16) -> bool {
///     linkage::get::<T>(key).is_some()
/// }
///
/// struct Service;
/// linkage::collect!(Service, key = u16);
/// linkage::submit!(Service, key = 22);
///
/// fn main() {
///     assert!(exists::<Service>(22) && !exists::<Service>(23));
/// }
/// ```
///
/// # Safety
/// The type is not also collected without a key.
///
/// # Platforms
/// As for [`collect!`](crate::collect!).
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no registry with keys",
    label = "give it one, as in `linkage::collect!(…, key = &'static str)`"
)]
pub unsafe trait CollectByKey: Collect {
    /// What [`get`] finds its entries by.
    type Key: Key;
}

/// A type whose registry has no keys.
///
/// # Safety
/// The type is not also collected by key.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no registry, or its entries need a key",
    label = "write `linkage::collect!(…)` in the crate that defines it, or add `key = …` here",
    note = "to add to a set, name the set first: `linkage::submit!(SET, value)`"
)]
pub unsafe trait CollectInOrder: Collect {}
