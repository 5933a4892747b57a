//! Functions. syn's default features have every part of a signature but the patterns, which stay tokens.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Abi, Attribute, Generics, ReturnType, Token, Type, Visibility, token};

use super::fragments::{self, guarded, refilled};
use super::{Attributes, is_punct, mention, stream, ungrouped};

#[derive(Clone)]
pub struct Function {
    pub attributes: Attributes,
    pub visibility: Visibility,
    pub constness: Option<Token![const]>,
    pub asyncness: Option<Token![async]>,
    pub unsafety: Option<Token![unsafe]>,
    pub abi: Option<Abi>,
    pub keyword: Token![fn],
    pub name: Ident,
    pub generics: Generics,
    parentheses: token::Paren,
    pub parameters: Vec<Parameter>,
    pub output: ReturnType,
    pub body: Option<Group>,
}

#[derive(Clone)]
pub struct Parameter {
    pub attributes: Attributes,
    pub pattern: TokenStream,
    /// `None` for `self` and C's `...`.
    pub ty: Option<Type>,
    /// The `self` that the pattern ends in, if it does.
    receiver: Option<Ident>,
}

impl Function {
    /// Reads all but the body.
    pub fn parse_head(input: ParseStream) -> syn::Result<Self> {
        let (attributes, visibility) = (Attributes::parse(input)?, input.parse()?);
        let (constness, asyncness, unsafety) = (input.parse()?, input.parse()?, input.parse()?);
        if input
            .cursor()
            .ident()
            .is_some_and(|(word, _)| word == "safe")
        {
            Ident::parse_any(input)?;
        }
        let (abi, keyword, name) = (input.parse()?, input.parse()?, Ident::parse_any(input)?);
        let mut generics: Generics = input.parse()?;
        let list;
        let parentheses = syn::parenthesized!(list in input);
        let mut parameters = Vec::new();
        while !list.is_empty() {
            parameters.push(Parameter::parse(&list)?);
        }
        let output = input.parse()?;
        generics.where_clause = input.parse()?;
        Ok(Self {
            attributes,
            visibility,
            constness,
            asyncness,
            unsafety,
            abi,
            keyword,
            name,
            generics,
            parentheses,
            parameters,
            output,
            body: None,
        })
    }

    /// The first attribute that has one of `names`, before the function or at the top of its body.
    pub fn attribute(&self, names: &str) -> Option<Attribute> {
        let mut all = self.attributes.clone();
        let inner = Attribute::parse_inner.parse2(self.split_body().0);
        all.0.extend(inner.unwrap_or_default());
        all.find(names).cloned()
    }

    /// The inner attributes of the body, and its statements.
    fn split_body(&self) -> (TokenStream, TokenStream) {
        let whole = self.body.as_ref().map(Group::stream).unwrap_or_default();
        let tokens = fragments::tokens(whole.clone());
        let mut end = 0;
        while is_punct(tokens.get(end), '#')
            && is_punct(tokens.get(end + 1), '!')
            && end + 3 <= tokens.len()
        {
            end += 3;
        }
        match end {
            0 => (TokenStream::new(), whole),
            _ => (stream(&tokens[..end]), guarded(&tokens[end..])),
        }
    }

    /// Moves the attributes at the top of the body before the function, where they mean the same.
    pub fn hoist_attributes(&mut self) {
        let (inner, rest) = self.split_body();
        for attribute in Attribute::parse_inner.parse2(inner).unwrap_or_default() {
            self.attributes.0.push(Attribute {
                style: syn::AttrStyle::Outer,
                ..attribute
            });
        }
        if let Some(body) = &mut self.body {
            *body = refilled(body, rest);
        }
    }

    /// Puts `statements` at the top of the body, below any inner attributes.
    pub fn prepend(&mut self, statements: &TokenStream) {
        let (inner, rest) = self.split_body();
        if let Some(body) = &mut self.body {
            *body = refilled(body, quote!(#inner #statements #rest));
        }
    }

    /// The `self` or `Self` that shows it to be in an `impl` or a trait.
    pub fn self_token(&self) -> Option<Ident> {
        let receiver = self
            .parameters
            .first()
            .and_then(|first| first.receiver.clone());
        receiver
            .or_else(|| self.in_parameters("Self"))
            .or_else(|| mention(&self.output, "Self"))
    }

    pub fn abi_name(&self) -> String {
        match &self.abi {
            Some(abi) => abi.name.as_ref().map_or("C".to_owned(), syn::LitStr::value),
            None => "Rust".to_owned(),
        }
    }

    /// The first `word` in the type of a parameter.
    pub fn in_parameters(&self, word: &str) -> Option<Ident> {
        self.parameters
            .iter()
            .find_map(|parameter| mention(&parameter.ty, word))
    }
}

/// What a handler's parameter receives.
#[derive(Clone, Copy, PartialEq)]
pub enum Received {
    Local,
    /// The registers that the exception stacked.
    Frame,
    /// The interrupt's number.
    Number,
}

impl Parameter {
    /// As a handler's parameter. rustc checks the type that this takes it for.
    pub fn received(&self) -> Received {
        match self.ty.as_ref().map(ungrouped) {
            _ if self.attributes.find("local").is_some() => Received::Local,
            Some(Type::Reference(reference)) if reference.mutability.is_none() => Received::Frame,
            Some(Type::Path(_)) => Received::Number,
            _ => Received::Local,
        }
    }

    fn parse(input: ParseStream) -> syn::Result<Self> {
        let attributes = Attributes::parse(input)?;
        let (mut pattern, mut receiver) = (TokenStream::new(), None);
        // A pattern such as `Pair::<A, B>(a, b)` holds commas, so only one after `self` ends it.
        while !(input.is_empty() || receiver.is_some() && input.peek(Token![,])) {
            if input.peek(Token![::]) {
                input.parse::<Token![::]>()?.to_tokens(&mut pattern);
            } else if input.peek(Token![:]) {
                break;
            } else {
                let token = input.parse::<TokenTree>()?;
                token.to_tokens(&mut pattern);
                receiver = match token {
                    TokenTree::Ident(word) if word == "self" => Some(word),
                    _ => None,
                };
            }
        }
        let ty = match input.parse::<Option<Token![:]>>()? {
            Some(_) => Some(input.parse()?),
            None => None,
        };
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
        Ok(Self {
            attributes,
            pattern,
            ty,
            receiver,
        })
    }
}

impl ToTokens for Parameter {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.attributes.to_tokens(tokens);
        self.pattern.to_tokens(tokens);
        if let Some(ty) = &self.ty {
            quote!(: #ty).to_tokens(tokens);
        }
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let head: [&dyn ToTokens; _] = [
            &self.attributes,
            &self.visibility,
            &self.constness,
            &self.asyncness,
            &self.unsafety,
            &self.abi,
            &self.keyword,
            &self.name,
            &self.generics,
        ];
        for part in head {
            part.to_tokens(tokens);
        }
        let (parameters, output, body) = (&self.parameters, &self.output, &self.body);
        self.parentheses
            .surround(tokens, |list| quote!(#(#parameters),*).to_tokens(list));
        let (bounds, end) = (
            &self.generics.where_clause,
            body.is_none().then(|| quote!(;)),
        );
        quote!(#output #bounds #body #end).to_tokens(tokens);
    }
}
