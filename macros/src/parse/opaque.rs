//! Hides the expressions within a type from syn.
//!
//! syn's default features parse only some expressions, and the rest would slow every user's cold build. But
//! syn takes any macro call. So an array's length or a const argument is wrapped in one while it is parsed,
//! and unwrapped in the output.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::fragments::{guarded, refilled, tokens};
use super::is_punct;

const WRAPPER: &str = "__linkage_opaque";
const USE: &str = "__linkage_use";

fn wrap(expression: &TokenStream) -> TokenStream {
    let wrapper = Ident::new(WRAPPER, Span::call_site());
    quote!(#wrapper! { #expression })
}

/// The head of an item, ready for syn, and whether that took a change.
pub fn wrapped(level: &[TokenTree]) -> (TokenStream, bool) {
    let (mut output, mut is_changed) = (TokenStream::new(), false);
    for (index, token) in level.iter().enumerate() {
        let (previous, next) = (level[..index].last(), level.get(index + 1));
        let changed = match token {
            TokenTree::Group(group) => {
                wrapped_group(group, previous, next).map(Group::into_token_stream)
            }
            // With this name, the `use<…>` of an `impl Trait` reads as one more trait.
            TokenTree::Ident(word) if is_punct(next, '<') && word == "use" => {
                Some(Ident::new(USE, word.span()).into_token_stream())
            }
            _ if starts_type(previous) && is_bare_closure(&level[index..]) => {
                Some(quote!(dyn #token))
            }
            _ => None,
        };
        is_changed |= changed.is_some();
        match changed {
            Some(tokens) => tokens.to_tokens(&mut output),
            None => token.to_tokens(&mut output),
        }
    }
    (output, is_changed)
}

/// Whether `tokens` start with the `Fn(…)` that edition 2018 takes for `dyn Fn(…)`, and syn does not.
fn is_bare_closure(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Ident(name), TokenTree::Group(list), ..]
        if list.delimiter() == Delimiter::Parenthesis && ["Fn", "FnMut", "FnOnce"].iter().any(|each| name == each))
}

/// Whether what follows `previous` is a type, and not a bound. After a lifetime's name it can only be that.
fn starts_type(previous: Option<&TokenTree>) -> bool {
    match previous {
        Some(TokenTree::Ident(word)) => ["dyn", "impl", "fn", "struct", "pub"]
            .iter()
            .all(|each| word != each),
        _ => is_punct(previous, '&') || is_punct(previous, '<'),
    }
}

fn wrapped_group(
    group: &Group,
    previous: Option<&TokenTree>,
    next: Option<&TokenTree>,
) -> Option<Group> {
    let is_after = |marks: &str| marks.chars().any(|mark| is_punct(previous, mark));
    if is_after("#!") {
        // An attribute or a macro call, which syn leaves alone.
        return None;
    }
    let is_argument = is_after("<,=") && (is_punct(next, '>') || is_punct(next, ','));
    if group.delimiter() == Delimiter::Brace && is_argument {
        return Some(refilled(group, wrap(&group.stream())));
    }
    let inside = tokens(group.stream());
    if group.delimiter() == Delimiter::Bracket
        && let Some(semicolon) = inside.iter().position(|token| is_punct(Some(token), ';'))
        && !matches!(
            inside[semicolon + 1..],
            [TokenTree::Ident(_) | TokenTree::Literal(_)]
        )
    {
        let (element, length) = inside.split_at(semicolon + 1);
        let (element, length) = (wrapped(element).0, wrap(&guarded(length)));
        return Some(refilled(group, quote!(#element #length)));
    }

    let (contents, is_changed) = wrapped(&inside);
    if group.delimiter() == Delimiter::Parenthesis
        && is_bare_closure(&inside)
        && starts_type(previous)
    {
        return Some(refilled(group, quote!(dyn #contents)));
    }
    if group.delimiter() == Delimiter::None {
        // These fragments would lose their meaning with their delimiters; see `fragments`.
        let is_object = matches!(inside.first(), Some(TokenTree::Ident(word)) if word == "dyn" || word == "impl");
        if is_object && !is_after("<,:") && inside.iter().any(|token| is_punct(Some(token), '+')) {
            return Some(Group::new(Delimiter::Parenthesis, contents));
        } else if is_argument && !is_after("=") && !is_generic_argument(&inside, &contents) {
            return Some(Group::new(Delimiter::Brace, wrap(&group.stream())));
        } else if "!*-".chars().any(|mark| is_punct(inside.first(), mark))
            && !is_generic_argument(&inside, &contents)
        {
            // In a discriminant, syn would take the leading operator out of the fragment.
            return Some(Group::new(Delimiter::Parenthesis, contents));
        }
    }
    is_changed.then(|| refilled(group, contents))
}

fn is_generic_argument(written: &[TokenTree], wrapped: &TokenStream) -> bool {
    let is_one_word = matches!(written, [one] if !matches!(one, TokenTree::Group(_)));
    is_one_word || syn::parse2::<syn::GenericArgument>(wrapped.clone()).is_ok()
}

/// `output` without the wrappers, if its input got any.
pub fn unwrapped(output: TokenStream, is_wrapped: bool) -> TokenStream {
    let changed = is_wrapped.then(|| unwrap_all(output.clone()));
    changed.flatten().unwrap_or(output)
}

/// `None` if there is no wrapper. Such a level is not rebuilt, so its fragments keep their meaning.
fn unwrap_all(level: TokenStream) -> Option<TokenStream> {
    let (mut output, mut is_changed) = (TokenStream::new(), false);
    let mut rest = level.into_iter();
    while let Some(token) = rest.next() {
        let changed = match &token {
            TokenTree::Ident(word) if word == USE => {
                Some(Ident::new("use", word.span()).into_token_stream())
            }
            TokenTree::Ident(word) if word == WRAPPER => match rest.nth(1) {
                Some(TokenTree::Group(expression)) => Some(expression.stream()),
                _ => None,
            },
            TokenTree::Group(group) => unwrap_all(group.stream())
                .map(|contents| refilled(group, contents).into_token_stream()),
            _ => None,
        };
        is_changed |= changed.is_some();
        match changed {
            Some(tokens) => tokens.to_tokens(&mut output),
            None => token.to_tokens(&mut output),
        }
    }
    is_changed.then_some(output)
}
