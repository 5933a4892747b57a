//! Prints sets in the form that `linkage dump --json` gives them.

use core::fmt::{Display, Formatter, Result};
use core::sync::atomic::{AtomicU32, Ordering};

/// A value that has a JSON form.
pub trait Json {
    fn write(&self, out: &mut Formatter<'_>) -> Result;
}

/// Prints one line for a set. `ordered` says whether the order of its entries is promised.
pub fn print_set<I>(path: &str, ordered: bool, entries: impl Fn() -> I)
where
    I: Iterator<Item: Json>,
{
    let entries = Array(entries);
    shell::println!(r#"{{"set":"{path}","ordered":{ordered},"entries":{entries}}}"#);
}

/// Writes these fields as an object.
pub fn write_object(out: &mut Formatter<'_>, fields: &[(&str, &dyn Json)]) -> Result {
    out.write_str("{")?;
    for (index, (name, value)) in fields.iter().enumerate() {
        write!(out, r#"{}"{name}":"#, separator(index))?;
        value.write(out)?;
    }
    out.write_str("}")
}

/// Implements [`Json`] for a struct, as an object with these fields.
macro_rules! json_object {
    ($type:ty { $($field:ident),* }) => {
        impl $crate::json::Json for $type {
            fn write(&self, out: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                $crate::json::write_object(out, &[$((stringify!($field), &self.$field)),*])
            }
        }
    };
}
pub(crate) use json_object;

/// An entry of a map.
pub struct Pair<K, V> {
    pub key: K,
    pub value: V,
}

impl<K: Json, V: Json> Json for Pair<K, V> {
    fn write(&self, out: &mut Formatter<'_>) -> Result {
        write_object(out, &[("key", &self.key), ("value", &self.value)])
    }
}

struct Array<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Json>> Display for Array<F> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        out.write_str("[")?;
        for (index, item) in self.0().enumerate() {
            out.write_str(separator(index))?;
            item.write(out)?;
        }
        out.write_str("]")
    }
}

fn separator(index: usize) -> &'static str {
    if index == 0 { "" } else { "," }
}

macro_rules! json_as_displayed {
    ($($type:ty),*) => {$(
        impl Json for $type {
            fn write(&self, out: &mut Formatter<'_>) -> Result {
                write!(out, "{self}")
            }
        }
    )*};
}
json_as_displayed!(bool, u8, u16, u32, u64, i16, i32);

/// The program's strings need no escapes.
impl Json for str {
    fn write(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, r#""{self}""#)
    }
}

impl Json for AtomicU32 {
    fn write(&self, out: &mut Formatter<'_>) -> Result {
        self.load(Ordering::Relaxed).write(out)
    }
}

impl<T: Json> Json for [T] {
    fn write(&self, out: &mut Formatter<'_>) -> Result {
        Array(|| self.iter()).fmt(out)
    }
}

impl<T: Json> Json for Option<T> {
    fn write(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Some(value) => value.write(out),
            None => out.write_str("null"),
        }
    }
}

impl<T: Json + ?Sized> Json for &T {
    fn write(&self, out: &mut Formatter<'_>) -> Result {
        T::write(self, out)
    }
}
