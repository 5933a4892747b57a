//! Keeps the meaning of what a declarative macro passed in.
//!
//! In `$e * 2`, all of `$e` is multiplied, because it arrives in invisible delimiters. rustc ignores those
//! at any level of tokens that a procedural macro has taken apart. So there a fragment gets real parentheses.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::PathArguments;

use super::is_punct;

/// The contents of `token`, if it is a fragment.
pub fn contents(token: &TokenTree) -> Option<Vec<TokenTree>> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            Some(tokens(group.stream()))
        }
        _ => None,
    }
}

/// The top level of `stream`.
pub fn tokens(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

/// `group` with other contents.
pub fn refilled(group: &Group, contents: TokenStream) -> Group {
    let mut refilled = Group::new(group.delimiter(), contents);
    refilled.set_span(group.span());
    refilled
}

pub fn is_braced(token: Option<&TokenTree>) -> bool {
    matches!(token, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace)
}

/// One level of an expression, or of a list of statements or items, with each fragment made safe.
pub fn guarded(level: &[TokenTree]) -> TokenStream {
    let mut output = TokenStream::new();
    for (index, token) in level.iter().enumerate() {
        match token {
            TokenTree::Group(fragment) if fragment.delimiter() == Delimiter::None => {
                guard(
                    fragment,
                    stands_alone(&level[..index], level.get(index + 1)),
                )
                .to_tokens(&mut output);
            }
            _ => token.to_tokens(&mut output),
        }
    }
    output
}

fn guard(fragment: &Group, stands_alone: bool) -> Group {
    let inside = tokens(fragment.stream());
    match &inside[..] {
        [TokenTree::Group(inner)] if inner.delimiter() == Delimiter::None => {
            return guard(inner, stands_alone);
        }
        [] | [_] => return fragment.clone(),
        [quote, _lifetime] if is_punct(Some(quote), '\'') => return fragment.clone(),
        _ => {}
    }
    // A path may go before the braces of a struct, where parentheses cannot. `::<` suits every position.
    if let Ok(mut path) = syn::parse2::<syn::Path>(fragment.stream()) {
        for segment in &mut path.segments {
            if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
                arguments.colon2_token.get_or_insert_default();
            }
        }
        return refilled(fragment, path.into_token_stream());
    }
    match stands_alone {
        true => fragment.clone(),
        false => Group::new(Delimiter::Parenthesis, fragment.stream()),
    }
}

/// Whether a fragment between these is a whole statement or item, or a visibility, and so no operand.
fn stands_alone(before: &[TokenTree], next: Option<&TokenTree>) -> bool {
    let starts = match before {
        [] => true,
        [.., pound, TokenTree::Group(_)]
            if is_punct(Some(pound), '#') || is_punct(Some(pound), '!') =>
        {
            true
        }
        [.., TokenTree::Group(last)] => {
            matches!(last.delimiter(), Delimiter::Brace | Delimiter::None)
        }
        [.., last] => is_punct(Some(last), ';'),
    };
    starts
        && match next {
            None | Some(TokenTree::Literal(_)) => true,
            Some(TokenTree::Ident(word)) => word != "as",
            Some(TokenTree::Group(group)) => {
                matches!(group.delimiter(), Delimiter::Brace | Delimiter::None)
            }
            Some(TokenTree::Punct(punct)) => ";#$".contains(punct.as_char()),
        }
}
