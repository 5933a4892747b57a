//! Reads sets, and init and fini functions, from their descriptors in any [`Memory`](crate::Memory).

mod catalog;
mod contents;
pub mod layout;
mod ordered;
mod registries;
mod routines;
mod set;
mod storage;
pub(crate) mod unloaded;

pub use catalog::Catalog;
pub use contents::{Contents, Entry};
pub use ordered::{Key, Registration};
pub use routines::Routine;
pub use set::Set;
