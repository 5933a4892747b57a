//! Reads just as much of an item as the macros need. Bodies and initialisers stay unparsed, which is
//! most of why thousands of entries compile quickly.

mod cursor;
mod function;
mod item;
mod parameters;
pub mod types;

pub use cursor::{Cursor, expression, is_punct, mentions};
pub use function::Function;
pub use item::{Attributes, Item, Static};
pub use parameters::Parameters;
