//! What the type of a set's static says.

use syn::{GenericArgument, PathArguments, Type};

use super::ungrouped;
use crate::message::SetKind;

pub struct Shape<'a> {
    pub kind: SetKind,
    /// A map's key.
    pub key: Option<&'a Type>,
    /// `None` behind an alias.
    pub element: Option<&'a Type>,
}

impl<'a> Shape<'a> {
    /// Entries expand differently for each kind, so it must be known before types are. Any other name is
    /// taken for an alias of a plain set, which rustc then checks.
    pub fn parse(ty: &'a Type) -> Option<Self> {
        let Type::Path(path) = ungrouped(ty) else {
            return None;
        };
        let (last, mut arguments) = (path.path.segments.last()?, Vec::new());
        if let PathArguments::AngleBracketed(list) = &last.arguments {
            for argument in &list.args {
                arguments.push(match argument {
                    GenericArgument::Type(ty) => Some(ty),
                    _ => None,
                });
            }
        }
        let (kind, key, element) = match (&*last.ident.to_string(), &arguments[..]) {
            ("Set", &[element]) => (SetKind::Set, None, element),
            ("OrderedSet", &[element @ Some(_)]) => (SetKind::OrderedSet, None, element),
            ("Map", &[key @ Some(_), element @ Some(_)]) => (SetKind::Map, key, element),
            _ => (SetKind::Set, None, None),
        };
        Some(Self { kind, key, element })
    }
}
