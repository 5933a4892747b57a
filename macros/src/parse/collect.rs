//! The input of `collect!` and of `submit!`.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Path;

use super::fragments::{self, guarded};
use super::parameters::{Piece, leading_path, pieces};
use super::requests::{Entry, Worded};
use super::{Parameters, is_punct, mention};
use crate::errors::Errors;

/// `collect!`.
pub struct Collection {
    pub ty: TokenStream,
    pub key: Option<TokenStream>,
}

impl Collection {
    pub fn parse(ty: TokenStream, parameters: TokenStream, errors: &mut Errors) -> Self {
        let parameters = Parameters::parse(pieces(parameters), &["key = &'static str"], errors);
        let key = parameters.get("key").map(|given| given.value.clone());
        Self { ty, key }
    }
}

/// `submit!`.
pub struct Submission {
    /// `None` if the value's type picks a registry.
    pub set: Option<Path>,
    pub value: TokenStream,
    pub position: Option<Worded<TokenStream>>,
    /// The first token of the input.
    pub start: Span,
}

impl Submission {
    pub fn parse(input: TokenStream, errors: &mut Errors) -> Option<Self> {
        let mut pieces = pieces(input);
        let start = pieces.first().and_then(|first| first.tokens.first());
        let start = start.map_or_else(Span::call_site, TokenTree::span);
        let mut set = None;
        if pieces.get(1).is_some_and(|second| !is_parameter(second)) {
            let missing = "name the set first: write `linkage::submit!(SET, value)`";
            set = Some(leading_path(&mut pieces, start, missing, errors)?);
        }
        if pieces.first().is_none_or(|value| value.tokens.is_empty()) {
            let message = "the value is missing: write `linkage::submit!(SET, value)` or `linkage::submit!(value)`";
            errors.at_span(Span::call_site(), &message);
            return None;
        }
        let value = pieces.remove(0);
        Some(Self {
            set,
            value: guarded(without_used(&value.tokens)),
            position: Entry::position(pieces, errors),
            start,
        })
    }

    /// Where the value's errors belong.
    pub fn value_span(&self) -> Span {
        let first = self.value.to_token_stream().into_iter().next();
        first.map_or(self.start, |token| token.span())
    }
}

/// inventory takes a leading `#![used(linker)]`. Every record is kept from the linker anyway.
fn without_used(value: &[TokenTree]) -> &[TokenTree] {
    match value {
        [hash, bang, attribute, rest @ ..]
            if is_punct(Some(hash), '#')
                && is_punct(Some(bang), '!')
                && mention(attribute, "used").is_some() =>
        {
            rest
        }
        _ => value,
    }
}

/// Whether `piece` is `name = …`. As a value, that would be an assignment.
fn is_parameter(piece: &Piece) -> bool {
    let inside = piece.tokens.first().and_then(fragments::contents);
    match inside.as_deref().unwrap_or(&piece.tokens) {
        [TokenTree::Ident(_), equals, rest @ ..] => {
            is_punct(Some(equals), '=') && !is_punct(rest.first(), '=')
        }
        _ => false,
    }
}
