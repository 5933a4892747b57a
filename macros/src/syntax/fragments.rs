//! Keeps the meaning of what a declarative macro passed in.
//!
//! `$e * 2` multiplies all of `$e`. rustc forgets that for any level of tokens that a procedural macro
//! takes apart, so such a fragment gets real parentheses first.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};

use super::types::{self, Reference};

/// The top level of `tokens`.
pub fn guarded(tokens: TokenStream) -> Vec<TokenTree> {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    for index in 0..tokens.len() {
        if let TokenTree::Group(group) = &tokens[index]
            && group.delimiter() == Delimiter::None
            && needs_parentheses(group, &tokens[..index], tokens.get(index + 1))
        {
            tokens[index] = Group::new(Delimiter::Parenthesis, group.stream()).into();
        }
    }
    tokens
}

/// `group` with other contents.
pub fn refilled(group: &Group, contents: TokenStream) -> Group {
    let mut refilled = Group::new(group.delimiter(), contents);
    refilled.set_span(group.span());
    refilled
}

fn is_operator(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(punct) if "+-*/%^!&|<>.?".contains(punct.as_char())
        || (punct.as_char() == '=' && punct.spacing() == Spacing::Joint))
}

fn needs_parentheses(fragment: &Group, before: &[TokenTree], next: Option<&TokenTree>) -> bool {
    let is_postfix = |token: &TokenTree| match token {
        TokenTree::Group(group) => matches!(
            group.delimiter(),
            Delimiter::Parenthesis | Delimiter::Bracket
        ),
        TokenTree::Punct(punct) => ".?".contains(punct.as_char()),
        _ => false,
    };
    // The second half of `==` or `<=` stands alone, so the first is looked at too.
    let follows_operator = match before {
        [.., first, TokenTree::Punct(last)] if last.as_char() == '=' => {
            matches!(first, TokenTree::Punct(first) if first.spacing() == Spacing::Joint && "=!<>".contains(first.as_char()))
        }
        [.., TokenTree::Ident(word)] => word == "mut",
        [.., last] => is_operator(last),
        [] => false,
    };
    let is_operand = follows_operator
        || next
            .is_some_and(|next| is_operator(next) || is_postfix(next) || next.to_string() == "as");
    if !is_operand {
        return false;
    }

    let contents: Vec<_> = fragment.stream().into_iter().collect();
    let [first, .., last] = &contents[..] else {
        // One token may itself be a fragment.
        return matches!(&contents[..], [TokenTree::Group(inner)]
            if inner.delimiter() == Delimiter::None && needs_parentheses(inner, before, next));
    };
    let starts_item =
        ["'", "#", "pub", "fn", "let", "impl", "struct", "enum"].contains(&&*first.to_string());
    if starts_item || last.to_string() == ";" {
        return false;
    }
    // `&x` reads as a type too.
    let tokens = fragment.stream();
    !types::is_one_operand(&tokens)
        || (Reference::parse(&tokens).is_some() && next.is_some_and(is_postfix))
}

/// `tokens`, all at `place`. Their names resolve as they did.
pub fn located_at(tokens: TokenStream, place: Span) -> TokenStream {
    let mut moved = Vec::new();
    for mut token in tokens {
        if let TokenTree::Group(group) = &token {
            token = refilled(group, located_at(group.stream(), place)).into();
        }
        token.set_span(token.span().located_at(place));
        moved.push(token);
    }
    moved.into_iter().collect()
}
