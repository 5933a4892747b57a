//! The file formats that an interface is read from and written to.

mod elf;
mod ifs;
mod input;
mod tbd;

pub use input::{Input, InputFormat};
