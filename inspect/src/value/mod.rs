//! Decoded values. They print for people with [`Display`](std::fmt::Display), and as JSON with serde.

mod decode;
mod display;
mod json;
mod raw;
pub(crate) mod scalar;

use std::borrow::Cow;

pub(crate) use decode::Decoder;
pub(crate) use raw::Strings;
pub use raw::{Raw, RawPointer};

use crate::Symbol;
use crate::types::Type;

/// A value of the inspected program. References and atomics are replaced by what they hold.
#[derive(Clone, Debug)]
pub enum Value<'a> {
    /// An unsigned integer.
    Unsigned(u128),
    /// A signed integer.
    Signed(i128),
    /// An `f32`.
    F32(f32),
    /// An `f64`.
    F64(f64),
    /// A `bool`.
    Bool(bool),
    /// A `char`.
    Char(char),
    /// A `&str`, or a `&CStr` that is UTF-8.
    Text(Cow<'a, str>),
    /// A slice or array of `u8`, or a `&CStr` that is not UTF-8.
    Bytes(Cow<'a, [u8]>),
    /// Any other slice or array.
    List(Vec<Value<'a>>),
    /// A tuple.
    Tuple(Vec<Value<'a>>),
    /// An `Option`.
    Option(Option<Box<Value<'a>>>),
    /// A struct, and its fields that are not skipped.
    Struct(&'a Type, Fields<'a>),
    /// The name of an enum's variant, and its fields that are not skipped.
    Variant(&'a str, Fields<'a>),
    /// A function pointer, a raw pointer, or a reference into another image.
    Pointer(Pointer),
    /// A value that contains itself. It is the n-th struct or enum around this place, counting outwards from 1.
    Cycle(usize),
    /// A value that has no description.
    Raw(Raw<'a>),
}

/// Names and values, in the order written.
pub type Fields<'a> = Vec<(&'a str, Value<'a>)>;

/// A pointer that is not followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pointer {
    /// Its value, with the image at its link-time address. `None` if it leads into another image.
    pub address: Option<u64>,
    /// What it points at, if the file has a symbol for that.
    pub symbol: Option<Symbol>,
}
