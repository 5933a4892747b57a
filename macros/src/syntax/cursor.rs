//! A walk over the top level of a token stream.

use std::collections::VecDeque;

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use quote::quote;
use syn::Lifetime;

use super::fragments::guarded;

#[derive(Clone)]
pub struct Cursor(VecDeque<TokenTree>);

pub fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

fn is_joint(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted && punct.spacing() == Spacing::Joint)
}

/// The first identifier among `tokens`, at any depth, that is one of `names`.
pub fn mentions(tokens: &TokenStream, names: &[&str]) -> Option<Ident> {
    tokens.clone().into_iter().find_map(|token| match token {
        TokenTree::Ident(ident) => names.iter().any(|name| ident == name).then_some(ident),
        TokenTree::Group(group) => mentions(&group.stream(), names),
        _ => None,
    })
}

impl Cursor {
    pub fn new(tokens: TokenStream) -> Self {
        Self(guarded(tokens).into())
    }

    /// A walk over what is inside `<…>`.
    pub fn inside_angles(generics: &TokenStream) -> Self {
        let mut cursor = Self::new(generics.clone());
        cursor.0.pop_front();
        cursor.0.pop_back();
        cursor
    }

    /// The next token. A fragment that a declarative macro passed in is opened first.
    pub fn peek(&mut self) -> Option<&TokenTree> {
        while let Some(TokenTree::Group(group)) = self.0.front()
            && group.delimiter() == Delimiter::None
        {
            let inner: Vec<_> = guarded(group.stream());
            self.0.pop_front();
            inner
                .into_iter()
                .rev()
                .for_each(|token| self.0.push_front(token));
        }
        self.0.front()
    }

    pub fn is_empty(&mut self) -> bool {
        self.peek().is_none()
    }

    fn take_if(&mut self, wanted: impl FnOnce(&TokenTree) -> bool) -> Option<TokenTree> {
        self.peek()
            .is_some_and(wanted)
            .then(|| self.0.pop_front())?
    }

    pub fn token(&mut self) -> Option<TokenTree> {
        self.take_if(|_| true)
    }

    pub fn ident(&mut self) -> Option<Ident> {
        match self.take_if(|token| matches!(token, TokenTree::Ident(_)))? {
            TokenTree::Ident(ident) => Some(ident),
            _ => None,
        }
    }

    pub fn keyword(&mut self, word: &str) -> Option<Ident> {
        matches!(self.peek()?, TokenTree::Ident(ident) if ident == word).then(|| self.ident())?
    }

    pub fn punct(&mut self, wanted: char) -> Option<TokenTree> {
        self.take_if(|token| is_punct(Some(token), wanted))
    }

    pub fn lifetime(&mut self) -> Option<Lifetime> {
        Some(Lifetime {
            apostrophe: self.punct('\'')?.span(),
            ident: self.ident()?,
        })
    }

    pub fn literal(&mut self) -> Option<TokenTree> {
        self.take_if(|token| matches!(token, TokenTree::Literal(_)))
    }

    pub fn group(&mut self, delimiter: Delimiter) -> Option<Group> {
        match self.take_if(
            |token| matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter),
        )? {
            TokenTree::Group(group) => Some(group),
            _ => None,
        }
    }

    pub fn starts_inner_attribute(&mut self) -> bool {
        is_punct(self.peek(), '#') && is_punct(self.0.get(1), '!')
    }

    pub fn visibility(&mut self) -> TokenStream {
        let Some(keyword) = self.keyword("pub") else {
            return TokenStream::new();
        };
        // In a tuple struct, the parentheses may be the field's type.
        let scope = self.take_if(|token| {
            let TokenTree::Group(group) = token else {
                return false;
            };
            let mut inside = Self::new(group.stream());
            let word = inside.ident().map(|word| word.to_string());
            match word.as_deref() {
                Some("crate" | "self" | "super") => inside.is_empty(),
                word => word == Some("in"),
            }
        });
        quote!(#keyword #scope)
    }

    /// What is inside the next group, which our own macros wrote.
    pub fn contents(&mut self) -> TokenStream {
        match self.token() {
            Some(TokenTree::Group(group)) => group.stream(),
            _ => TokenStream::new(),
        }
    }

    /// Takes the last token off.
    pub fn last(&mut self) -> Option<TokenTree> {
        self.0.pop_back()
    }

    /// Takes the block at the end of an item off.
    pub fn body(&mut self) -> Option<Group> {
        Self(self.last().into_iter().collect()).group(Delimiter::Brace)
    }

    pub fn rest(self) -> Vec<TokenTree> {
        self.0.into_iter().collect()
    }

    pub fn into_stream(self) -> TokenStream {
        self.rest().into_iter().collect()
    }

    /// The types, fields or parameters between commas.
    pub fn list(mut self) -> Vec<TokenStream> {
        let mut parts = Vec::new();
        while !self.0.is_empty() {
            parts.push(self.until_punct(','));
            self.0.pop_front();
        }
        parts
    }

    /// Takes tokens up to the first one outside angle brackets at which `stop` holds for what is left.
    /// In an expression a `<` opens brackets only at the start or after `::`.
    fn until(
        &mut self,
        in_expression: bool,
        stop: &dyn Fn(&VecDeque<TokenTree>) -> bool,
    ) -> Vec<TokenTree> {
        let mut taken: Vec<TokenTree> = Vec::new();
        let mut depth = 0_u32;
        while depth > 0 || !stop(&self.0) {
            let Some(token) = self.0.pop_front() else {
                break;
            };
            if is_punct(Some(&token), '<') {
                let opens =
                    !in_expression || depth > 0 || taken.is_empty() || is_punct(taken.last(), ':');
                depth += u32::from(opens);
            } else if is_punct(Some(&token), '>') && !is_joint(taken.last(), '-') {
                depth = depth.saturating_sub(1);
            } else if is_joint(Some(&token), ':') && is_punct(self.0.front(), ':') {
                taken.push(token);
                taken.extend(self.0.pop_front());
                continue;
            }
            taken.push(token);
        }
        taken
    }

    /// A type or a pattern, which ends before `end`.
    pub fn until_punct(&mut self, end: char) -> TokenStream {
        let path = |rest: &VecDeque<_>| is_joint(rest.front(), ':') && is_punct(rest.get(1), ':');
        self.until(false, &|rest| is_punct(rest.front(), end) && !path(rest))
            .into_iter()
            .collect()
    }

    /// A type, which ends before the keyword `end`.
    pub fn until_keyword(&mut self, end: &str) -> TokenStream {
        let stop = |rest: &VecDeque<_>| matches!(rest.front(), Some(TokenTree::Ident(ident)) if ident == end);
        self.until(false, &stop).into_iter().collect()
    }

    /// `<…>`, if that is next.
    pub fn generics(&mut self) -> TokenStream {
        let Some(open) = self.punct('<') else {
            return TokenStream::new();
        };
        let mut tokens = vec![open];
        loop {
            tokens.extend(self.until(false, &|rest| is_punct(rest.front(), '>')));
            let arrow = is_joint(tokens.last(), '-');
            tokens.extend(self.0.pop_front());
            if !arrow || self.0.is_empty() {
                return tokens.into_iter().collect();
            }
        }
    }

    /// An expression, which ends before a comma.
    pub fn expression(&mut self) -> TokenStream {
        TokenStream::from_iter(self.until(true, &|rest| is_punct(rest.front(), ',')))
    }

    /// An expression that may hold bare commas, as a closure does. It ends before `, name =` or a final comma.
    pub fn value(&mut self) -> TokenStream {
        let named = |rest: &VecDeque<_>| {
            matches!(rest.get(1), Some(TokenTree::Ident(_))) && is_punct(rest.get(2), '=')
        };
        TokenStream::from_iter(self.until(true, &|rest| {
            is_punct(rest.front(), ',') && (rest.len() == 1 || named(rest))
        }))
    }
}
