//! Where a set's entries are, and how they become a slice.

#[cfg(not(any(target_family = "wasm", miri, linkage_portable)))]
mod linked;
#[cfg(any(target_family = "wasm", miri, linkage_portable))]
pub(crate) mod portable;
pub(crate) mod section;
mod split;

when! { portable { pub use portable::Storage; } else { pub use linked::Storage; } }
