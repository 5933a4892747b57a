//! The parameters of a macro: `flag` or `name = value`, with commas between.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Path;
use syn::parse::{Parse, Parser};

use super::fragments::{self, guarded};
use super::{is_punct, stream};
use crate::errors::Errors;

/// What stands between two commas.
pub struct Piece {
    pub tokens: Vec<TokenTree>,
    /// The comma before it.
    pub comma: Option<Span>,
}

/// Splits at the commas between parameters.
///
/// An expression stays unparsed, and may hold bare commas after a `<`, a `|` or a `where`, as `f::<A, B>()` and
/// `|a, b| a` do. Such a one ends only at a last comma, or where a parameter that may follow it starts.
pub fn pieces(tokens: TokenStream) -> Vec<Piece> {
    let tokens = fragments::tokens(tokens);
    let (mut pieces, mut start, mut comma, mut may_be_open) = (Vec::new(), 0, None, false);
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Punct(punct) = token else {
            may_be_open |= matches!(token, TokenTree::Ident(word) if word == "where");
            continue;
        };
        match punct.as_char() {
            '<' | '|' => may_be_open = true,
            ',' if !may_be_open || may_follow_expression(&tokens[index + 1..]) => {
                pieces.push(Piece {
                    tokens: tokens[start..index].to_vec(),
                    comma,
                });
                (start, comma, may_be_open) = (index + 1, Some(punct.span()), false);
            }
            _ => {}
        }
    }
    if start < tokens.len() {
        pieces.push(Piece {
            tokens: tokens[start..].to_vec(),
            comma,
        });
    }
    pieces
}

fn may_follow_expression(rest: &[TokenTree]) -> bool {
    match rest {
        [] => true,
        [TokenTree::Ident(name), equals, later @ ..] if is_punct(Some(equals), '=') => {
            // Any other name could be an associated type's, if a `>` is still to come.
            name == "order"
                || name == "key"
                || name == "crate"
                || !later.iter().any(|token| is_punct(Some(token), '>'))
        }
        [first, ..] => fragments::contents(first)
            .is_some_and(|inner| !inner.is_empty() && may_follow_expression(&inner)),
    }
}

/// `tokens` as a path without generic arguments.
pub fn path(tokens: TokenStream) -> Option<Path> {
    Path::parse_mod_style.parse2(tokens).ok()
}

/// Where the parameters say that `linkage` is. A mistake in that is reported when they are parsed in full.
pub fn crate_path(parameters: &TokenStream) -> TokenStream {
    for piece in pieces(parameters.clone()) {
        if let [TokenTree::Ident(name), equals, value @ ..] = &opened(piece.tokens)[..]
            && is_punct(Some(equals), '=')
            && name == "crate"
            && let Some(path) = path(stream(value))
        {
            return path.into_token_stream();
        }
    }
    quote!(::linkage)
}

/// A declarative macro may pass a whole parameter as one `$meta`.
pub fn opened(mut tokens: Vec<TokenTree>) -> Vec<TokenTree> {
    while let [only] = &tokens[..]
        && let Some(contents) = fragments::contents(only)
    {
        tokens = contents;
    }
    tokens
}

/// A parameter that was given. A flag has no value.
pub struct Given {
    pub name: Ident,
    pub value: TokenStream,
}

pub struct Parameters {
    given: Vec<Given>,
    /// How each valid parameter is written.
    forms: &'static [&'static str],
}

fn name_of(form: &str) -> &str {
    form.split(' ').next().unwrap_or(form)
}

impl Parameters {
    /// `forms` shows each valid parameter as users write it. Only `after` may be repeated.
    pub fn parse(pieces: Vec<Piece>, forms: &'static [&'static str], errors: &mut Errors) -> Self {
        let mut parameters = Self {
            given: Vec::new(),
            forms,
        };
        for piece in pieces {
            let tokens = opened(piece.tokens);
            match tokens.split_first() {
                Some((TokenTree::Ident(name), rest)) => parameters.add(name, rest, errors),
                _ => {
                    let at = tokens.first().map(TokenTree::span).or(piece.comma);
                    let message = format!("expected a parameter; {}", parameters.valid());
                    errors.at_span(at.unwrap_or_else(Span::call_site), &message);
                }
            }
        }
        if let Some(Given { value, .. }) = parameters.get("crate")
            && path(value.clone()).is_none()
        {
            errors.at(
                value,
                &"`crate` must be a path without quotes, as in `crate = framework::linkage`",
            );
        }
        parameters
    }

    /// `rest` is what follows the parameter's name.
    fn add(&mut self, name: &Ident, rest: &[TokenTree], errors: &mut Errors) {
        let word = name.to_string();
        let Some(form) = self.form(&word) else {
            return errors.at(
                name,
                &format!("unknown parameter `{name}`; {}", self.valid()),
            );
        };
        let (takes_value, has_equals) = (form.contains('='), is_punct(rest.first(), '='));
        if !takes_value && !has_equals && !rest.is_empty() {
            errors.at(&stream(rest), &format!("expected a comma after `{name}`"));
        } else if takes_value != has_equals || rest.len() == 1 {
            let fault = if takes_value {
                "needs a value"
            } else {
                "takes no value"
            };
            let rest = stream(rest);
            errors.at(
                &quote!(#name #rest),
                &format!("`{name}` {fault}; write `{form}`"),
            );
        } else if word != "after" && self.get(&word).is_some() {
            errors.at(name, &format!("`{name}` is given twice; remove one"));
        } else {
            let (name, value) = (name.clone(), guarded(rest.get(1..).unwrap_or_default()));
            self.given.push(Given { name, value });
        }
    }

    fn form(&self, name: &str) -> Option<&'static str> {
        match name {
            "crate" => Some("crate = path"),
            _ => self
                .forms
                .iter()
                .copied()
                .find(|form| name_of(form) == name),
        }
    }

    fn valid(&self) -> String {
        let mut names = String::new();
        for form in self.forms {
            names += &format!(", `{}`", name_of(form));
        }
        match names.strip_prefix(", ") {
            Some(names) => format!("the valid ones are {names} and `crate`"),
            None => "the only one is `crate`".to_owned(),
        }
    }

    pub fn all(&self) -> &[Given] {
        &self.given
    }

    pub fn get(&self, name: &str) -> Option<&Given> {
        self.given.iter().find(|given| given.name == name)
    }

    /// The parameter's name as written, if it is there.
    pub fn word(&self, name: &str) -> Option<&Ident> {
        self.get(name).map(|given| &given.name)
    }

    pub fn literal<T: Parse>(&self, name: &str, errors: &mut Errors) -> Option<T> {
        let value = &self.get(name)?.value;
        let parsed = syn::parse2(value.clone()).ok();
        if parsed.is_none() {
            let form = self.form(name).unwrap_or(name);
            errors.at(
                value,
                &format!("`{name}` must be a literal, as in `{form}`"),
            );
        }
        parsed
    }
}

/// Takes the path that comes before the parameters. `at` stands in for one that is missing.
pub fn leading_path(
    pieces: &mut Vec<Piece>,
    at: Span,
    missing: &str,
    errors: &mut Errors,
) -> Option<Path> {
    if pieces.is_empty() {
        errors.at_span(at, &missing);
        return None;
    }
    let tokens = stream(&pieces.remove(0).tokens);
    let path = path(tokens.clone());
    if path.is_none() {
        errors.at(&tokens, &missing);
    }
    path
}

/// Joins lists of parameters, which need not end in a comma.
pub fn joined(lists: impl Iterator<Item = TokenStream>) -> Vec<Piece> {
    let mut joined = Vec::new();
    for list in lists {
        joined.append(&mut pieces(list));
    }
    joined
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_comma_within_an_expression_splits_nothing() {
        let expressions = [
            "-<u8 as T<u8, u16>>::N",
            "a < b",
            "a << 2 | b",
            "|a, b: Result<u8, u16>| -> Option<u8> { a }",
            "f::<dyn T<u8, Item = u16>>",
            "x as &dyn T<u8, u16>",
            "if a < b { 1 } else { 2 } + 3",
            "'a: { 1 } | 2",
            "match a < b { _ => 1 }",
            "for<'a, 'b> |a: &'a u8| -> () {}",
            "const { 1 } << 2",
            "&raw const X as *const Pair<[u8; 2], fn(u8) -> u8>",
        ];
        for expression in expressions {
            let pieces = super::pieces(
                format!("{expression}, key = {expression},")
                    .parse()
                    .unwrap(),
            );
            let lengths = Vec::from_iter(pieces.iter().map(|piece| piece.tokens.len()));
            assert!(
                matches!(lengths[..], [first, second] if second == first + 2),
                "{expression}: {lengths:?}"
            );
        }
    }
}
