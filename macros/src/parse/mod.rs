//! Turns tokens into syn's types and our own.
//!
//! Function bodies and initialisers are never parsed: they stay tokens, which is most of why thousands of
//! entries compile quickly.

mod attributes;
pub mod collect;
pub mod dependencies;
pub mod describe;
pub mod fragments;
mod function;
mod item;
pub mod marker;
pub mod opaque;
mod parameters;
pub mod reference;
pub mod requests;
pub mod set;
pub mod table;

pub use attributes::Attributes;
pub use function::{Function, Parameter, Received};
pub use item::{Block, Item, Static};
pub use parameters::{Parameters, crate_path};
pub use requests::{Applied, Kind, Requests};

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{GenericParam, Generics, Type};

pub fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

fn stream(tokens: &[TokenTree]) -> TokenStream {
    let mut stream = TokenStream::new();
    for token in tokens {
        token.to_tokens(&mut stream);
    }
    stream
}

/// The first identifier `name` among `tokens`, at any depth.
pub fn mention(tokens: &dyn ToTokens, name: &str) -> Option<Ident> {
    for token in tokens.to_token_stream() {
        let found = match token {
            TokenTree::Ident(ident) => Some(ident).filter(|ident| ident == name),
            TokenTree::Group(group) => mention(&group.stream(), name),
            _ => None,
        };
        if found.is_some() {
            return found;
        }
    }
    None
}

/// A name as people write it, without `r#`.
pub fn label(name: &Ident) -> String {
    name.unraw().to_string()
}

/// `ty` without the parentheses, visible or not, around it.
pub fn ungrouped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped(&group.elem),
        Type::Paren(parenthesised) => ungrouped(&parenthesised.elem),
        _ => ty,
    }
}

/// The name of the first type or const parameter.
pub fn first_non_lifetime(generics: &Generics) -> Option<&Ident> {
    generics.params.iter().find_map(parameter_name)
}

/// The name of a type or const parameter.
pub fn parameter_name(parameter: &GenericParam) -> Option<&Ident> {
    match parameter {
        GenericParam::Type(parameter) => Some(&parameter.ident),
        GenericParam::Const(parameter) => Some(&parameter.ident),
        GenericParam::Lifetime(_) => None,
    }
}
