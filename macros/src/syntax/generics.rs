//! Generic parameters.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::{Attributes, Cursor};

#[derive(Clone, Copy, PartialEq)]
pub enum GenericKind {
    Lifetime,
    Type,
    Const,
}

pub struct GenericParameter {
    pub kind: GenericKind,
    pub name: TokenStream,
    /// With its bounds and without its default, as an `impl` declares it.
    pub declaration: TokenStream,
}

impl GenericParameter {
    /// The parameters in `<…>`.
    pub fn list(generics: &TokenStream) -> Vec<Self> {
        let mut parameters = Vec::new();
        for parameter in Cursor::inside_angles(generics).list() {
            let mut cursor = Cursor::new(parameter);
            Attributes::parse(&mut cursor);
            let declaration = cursor.clone().until_punct('=');
            let (kind, name) = match cursor.lifetime() {
                Some(lifetime) => (GenericKind::Lifetime, lifetime.to_token_stream()),
                None => match cursor.keyword("const") {
                    Some(_) => (GenericKind::Const, cursor.ident().to_token_stream()),
                    None => (GenericKind::Type, cursor.ident().to_token_stream()),
                },
            };
            parameters.push(Self {
                kind,
                name,
                declaration,
            });
        }
        parameters
    }
}
