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
                guard(fragment, &level[..index], level.get(index + 1)).to_tokens(&mut output);
            }
            _ => token.to_tokens(&mut output),
        }
    }
    output
}

fn guard(fragment: &Group, before: &[TokenTree], next: Option<&TokenTree>) -> Group {
    let inside = tokens(fragment.stream());
    match &inside[..] {
        [TokenTree::Group(inner)] if inner.delimiter() == Delimiter::None => {
            return guard(inner, before, next);
        }
        [] | [_] => return fragment.clone(),
        [quote, _lifetime] if is_punct(Some(quote), '\'') => return fragment.clone(),
        _ if is_item(&inside) => return fragment.clone(),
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
    let is_among = |token, marks: &str| marks.chars().any(|mark| is_punct(token, mark));
    if is_among(before.last(), "<,") && is_among(next, ">,") {
        // A generic argument cannot be in parentheses if it is a constant. Braces suit a comparison too.
        return match syn::parse2::<syn::GenericArgument>(fragment.stream()) {
            Ok(_) => fragment.clone(),
            Err(_) => Group::new(Delimiter::Brace, fragment.stream()),
        };
    }
    match stands_alone(before, next) {
        true => fragment.clone(),
        false => Group::new(Delimiter::Parenthesis, fragment.stream()),
    }
}

/// Whether these tokens can only be an item or a statement.
fn is_item(tokens: &[TokenTree]) -> bool {
    const STARTS: &str = "# pub let use mod struct enum trait type impl static macro_rules";
    let starts_with = |index: usize, words: &str| {
        let first = tokens
            .get(index)
            .map(TokenTree::to_string)
            .unwrap_or_default();
        words.split(' ').any(|word| word == first)
    };
    // A named function, as against a pointer type or a `const` block.
    let is_function = (0..tokens.len()).any(|index| {
        starts_with(index, "fn") && matches!(tokens.get(index + 1), Some(TokenTree::Ident(_)))
    });
    is_punct(tokens.last(), ';')
        || is_function
        || starts_with(0, STARTS) && is_braced(tokens.last())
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
