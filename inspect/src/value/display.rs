//! Values for people: one line each, much as `Debug` prints them, with text from the binary escaped.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use super::{Fields, Pointer, Raw, RawPointer, Value};
use crate::text::{Escaped, Hex};
use crate::types::Type;
use crate::{Piece, Summary};

impl Display for Value<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsigned(number) => write!(f, "{number}"),
            Self::Signed(number) => write!(f, "{number}"),
            Self::F32(number) => write!(f, "{number:?}"),
            Self::F64(number) => write!(f, "{number:?}"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Char(character) => write!(f, "{character:?}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Bytes(bytes) => write!(f, "{bytes:?}"),
            Self::List(items) => write_list(f, "[", items, "]"),
            Self::Tuple(items) => {
                write_list(f, "(", items, if items.len() == 1 { ",)" } else { ")" })
            }
            Self::Option(None) => f.write_str("None"),
            Self::Option(Some(inner)) => write!(f, "Some({inner})"),
            Self::Struct(ty, fields) => match (duration(ty, fields), &ty.summary) {
                (Some(duration), _) => write!(f, "{duration:?}"),
                (_, Some(summary)) => write_summary(f, summary, fields),
                _ => write_fields(f, ty.short_name(), fields),
            },
            Self::Variant(name, fields) => write_fields(f, name, fields),
            Self::Pointer(pointer) => pointer.fmt(f),
            Self::Cycle(distance) => write!(f, "<cycle {distance}>"),
            Self::Raw(raw) => write!(f, "<{raw}>"),
        }
    }
}

fn duration(ty: &Type, fields: &Fields) -> Option<Duration> {
    match (&*ty.name, &fields[..]) {
        (
            "core::time::Duration",
            [
                (_, Value::Unsigned(seconds)),
                (_, Value::Unsigned(nanoseconds @ ..1_000_000_000)),
            ],
        ) => Some(Duration::new(*seconds as u64, *nanoseconds as u32)),
        _ => None,
    }
}

fn write_list(
    f: &mut Formatter<'_>,
    open: &str,
    items: impl IntoIterator<Item: Display>,
    close: &str,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.into_iter().enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
    }
    f.write_str(close)
}

fn write_fields(f: &mut Formatter<'_>, name: &str, fields: &Fields) -> fmt::Result {
    Escaped(name).fmt(f)?;
    match fields.first() {
        None => Ok(()),
        Some((first, _)) if first.starts_with(|c: char| c.is_ascii_digit()) => {
            write_list(f, "(", fields.iter().map(|(_, value)| value), ")")
        }
        Some(_) => write_list(
            f,
            " { ",
            fields.iter().map(|(name, value)| Named(name, value)),
            " }",
        ),
    }
}

struct Named<'a>(&'a str, &'a Value<'a>);

impl Display for Named<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", Escaped(self.0), self.1)
    }
}

/// As in `format!`, a string or a character is shown without quotes.
fn write_summary(f: &mut Formatter<'_>, summary: &Summary, fields: &Fields) -> fmt::Result {
    summary.pieces.iter().try_for_each(|piece| match piece {
        Piece::Text(text) => Escaped(text).fmt(f),
        Piece::Field(wanted) => match fields.iter().find(|(name, _)| name == wanted) {
            Some((_, Value::Text(text))) => Escaped(text).fmt(f),
            Some((_, Value::Char(character))) => Escaped(character.encode_utf8(&mut [0; 4])).fmt(f),
            Some((_, value)) => value.fmt(f),
            None => Ok(()),
        },
    })
}

impl Display for Pointer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (&self.symbol, self.address) {
            (Some(symbol), _) => Escaped(&symbol.to_string()).fmt(f),
            (None, Some(address)) => write!(f, "{address:#x}"),
            (None, None) => f.write_str("<imported>"),
        }
    }
}

impl Display for RawPointer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (&self.target.symbol, &self.text) {
            (None, Some(text)) => write!(f, "&{text:?}"),
            _ => write!(f, "&{}", self.target),
        }
    }
}

/// Pointers take the place of their bytes, and a trait object's type that of both its words.
impl Display for Raw<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut shown = 0;
        let mut pointers = self.pointers.iter().peekable();
        while let Some(first) = pointers.next() {
            let is_its_vtable = |next: &&RawPointer| {
                first.concrete_type.is_none()
                    && next.concrete_type.is_some()
                    && next.offset == first.offset + first.size
            };
            let pointer = pointers.next_if(is_its_vtable).unwrap_or(first);
            let start = match pointer.concrete_type {
                Some(_) => pointer.offset.saturating_sub(pointer.size),
                None => pointer.offset,
            };
            if start > shown {
                write!(f, "{} ", Hex(&self.bytes[shown..start], " "))?;
            }
            match &pointer.concrete_type {
                Some(name) => write!(f, "&{}", Escaped(name))?,
                None => pointer.fmt(f)?,
            }
            shown = pointer.offset + pointer.size;
            f.write_str(if shown < self.bytes.len() { " " } else { "" })?;
        }
        Hex(&self.bytes[shown..], " ").fmt(f)
    }
}
