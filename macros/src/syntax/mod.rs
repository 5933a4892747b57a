//! Reads just as much of an item as the macros need. Bodies and initialisers stay unparsed, which is
//! most of why thousands of entries compile quickly.

mod cursor;
mod data;
pub mod fragments;
mod function;
mod generics;
mod item;
mod parameters;
pub mod types;

pub use cursor::{Cursor, is_punct, mentions};
pub use data::{Data, DataType, Field, Variant};
pub use function::Function;
pub use generics::{GenericKind, GenericParameter};
pub use item::{Attributes, Item, Static};
pub use parameters::Parameters;
