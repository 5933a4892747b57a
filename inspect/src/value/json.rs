//! Values as JSON.

use serde::{Serialize, Serializer};

use super::{Fields, Pointer, Value};
use crate::text::Hex;

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Unsigned(number) => number.serialize(out),
            Self::Signed(number) => number.serialize(out),
            Self::F32(number) if number.is_finite() => number.serialize(out),
            Self::F64(number) if number.is_finite() => number.serialize(out),
            // JSON has no number for NaN or the infinities, so they become strings.
            Self::F32(_) | Self::F64(_) => out.collect_str(self),
            Self::Bool(truth) => truth.serialize(out),
            Self::Char(character) => character.serialize(out),
            Self::Text(text) => text.serialize(out),
            Self::Bytes(bytes) => out.collect_seq(bytes.iter()),
            Self::List(items) | Self::Tuple(items) => items.serialize(out),
            // Otherwise `Some(None)` would be the same as `None`.
            Self::Option(Some(inner)) if matches!(**inner, Self::Option(_)) => {
                out.collect_map([("Some", inner)])
            }
            Self::Option(inner) => inner.serialize(out),
            Self::Struct(_, fields) => Object(fields).serialize(out),
            Self::Variant(name, fields) if fields.is_empty() => name.serialize(out),
            Self::Variant(name, fields) => out.collect_map([(name, Object(fields))]),
            Self::Pointer(pointer) => pointer.serialize(out),
            Self::Cycle(distance) => out.collect_map([("$cycle", distance)]),
            Self::Raw(raw) => raw.serialize(out),
        }
    }
}

struct Object<'a>(&'a Fields<'a>);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl Serialize for Pointer {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.symbol {
            Some(symbol) => out.collect_str(symbol),
            None => out.collect_str(self),
        }
    }
}

pub(super) fn hex<S: Serializer>(bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(&Hex(bytes, ""))
}

/// In raw data a pointer shows both its address and its symbol.
pub(super) fn target_members<S: Serializer>(target: &Pointer, out: S) -> Result<S::Ok, S::Error> {
    out.collect_map([
        (
            "address",
            target.address.map(|address| format!("{address:#x}")),
        ),
        ("symbol", target.symbol.as_ref().map(ToString::to_string)),
    ])
}
