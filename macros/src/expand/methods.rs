//! Passes an `impl` block's header on to its methods.
//!
//! The block's attribute runs before `cfg_attr` on the methods is resolved. So it only leaves a marker on
//! each, and a method's own attribute does the work.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::{Context, types};
use crate::parse::fragments::{self, guarded, refilled};
use crate::parse::marker::{Marker, Owner};
use crate::parse::{Block, first_non_lifetime, is_punct};

pub fn annotate(cx: &Context, block: &Block) -> TokenStream {
    let ty = types::detached(&block.ty, &TokenStream::new());
    let marker = Marker::Method(Owner {
        implemented: types::detached(&block.implemented, &ty),
        generic: first_non_lifetime(&block.generics).into_token_stream(),
        ty,
    });
    let mut items = TokenStream::new();
    mark(
        &fragments::tokens(block.body.stream()),
        &marker.attribute(&cx.krate),
        &mut items,
    );
    let (head, body) = (&block.head, refilled(&block.body, items));
    quote!(#head #body)
}

/// Adds `marker` after each run of outer attributes that has more than documentation.
fn mark(items: &[TokenTree], marker: &TokenStream, output: &mut TokenStream) {
    let mut tokens = guarded(items).into_iter().peekable();
    let mut is_wanted = false;
    while let Some(token) = tokens.next() {
        if is_punct(Some(&token), '#')
            && let Some(TokenTree::Group(brackets)) = tokens.peek()
        {
            is_wanted |= brackets
                .stream()
                .into_iter()
                .next()
                .is_none_or(|name| name.to_string() != "doc");
            token.to_tokens(output);
            tokens.next().to_tokens(output);
            continue;
        }
        match fragments::contents(&token) {
            // An `$item` brings attributes of its own.
            Some(item) if is_punct(item.first(), '#') => mark(&item, marker, output),
            _ => {
                is_wanted.then_some(marker).to_tokens(output);
                token.to_tokens(output);
            }
        }
        is_wanted = false;
    }
}
