//! Functions.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

use super::item::Attribute;
use super::{Attributes, Cursor, fragments, is_punct, mentions};
use crate::companion::ours;
use crate::errors::Errors;
use crate::identity::ordinal;

#[derive(Clone)]
pub struct Function {
    pub attributes: Attributes,
    pub visibility: TokenStream,
    /// `const`, `async`, `unsafe`, `extern` and its ABI, as far as they are there.
    pub qualifiers: Vec<TokenTree>,
    pub keyword: Ident,
    pub name: Ident,
    pub generics: TokenStream,
    pub parameters: Group,
    /// `-> T`, or nothing.
    pub output: TokenStream,
    pub where_clause: TokenStream,
    pub body: Option<Group>,
}

pub struct Parameter {
    pub attributes: Attributes,
    pub pattern: TokenStream,
    pub ty: TokenStream,
}

impl Function {
    /// Reads what follows `fn`.
    pub(super) fn parse(
        mut cursor: Cursor,
        attributes: Attributes,
        visibility: TokenStream,
        qualifiers: Vec<TokenTree>,
        keyword: Ident,
    ) -> Option<Self> {
        Some(Self {
            attributes,
            visibility,
            qualifiers,
            keyword,
            name: cursor.ident()?,
            generics: cursor.generics(),
            parameters: cursor.group(Delimiter::Parenthesis)?,
            body: cursor.body(),
            output: cursor.until_keyword("where"),
            where_clause: cursor.rest().into_iter().collect(),
        })
    }

    pub fn qualifier(&self, word: &str) -> Option<&TokenTree> {
        let is_word =
            |token: &&TokenTree| matches!(token, TokenTree::Ident(ident) if ident == word);
        self.qualifiers.iter().find(is_word)
    }

    /// The first attribute that has one of `names`, before the function or at the top of its body.
    pub fn attribute(&self, names: &[&str]) -> Option<Attribute> {
        let mut all = self.attributes.clone();
        let mut body = Cursor::new(self.body.as_ref().map(Group::stream).unwrap_or_default());
        while body.starts_inner_attribute() {
            all.0.extend(Attribute::parse(&mut body));
        }
        all.find(names).cloned()
    }

    /// The type of a pointer to it.
    pub fn pointer(&self) -> TokenStream {
        let Self {
            qualifiers,
            generics,
            output,
            ..
        } = self;
        let types = self
            .split_parameters()
            .into_iter()
            .map(|parameter| parameter.ty);
        let binder = (!generics.is_empty()).then(|| quote!(for #generics));
        quote!(#binder #(#qualifiers)* fn(#(#types),*) #output)
    }

    pub fn abi(&self) -> TokenStream {
        match self.qualifiers.last() {
            Some(TokenTree::Literal(abi)) => abi.to_token_stream(),
            _ if self.qualifier("extern").is_some() => quote!("C"),
            _ => quote!("Rust"),
        }
    }

    pub fn split_parameters(&self) -> Vec<Parameter> {
        let mut cursor = Cursor::new(self.parameters.stream());
        let mut parameters = Vec::new();
        while !cursor.is_empty() {
            let attributes = Attributes::parse(&mut cursor);
            let mut parameter = Cursor::new(cursor.until_punct(','));
            cursor.punct(',');
            let pattern = parameter.until_punct(':');
            parameter.punct(':');
            let ty = parameter.rest().into_iter().collect();
            parameters.push(Parameter {
                attributes,
                pattern,
                ty,
            });
        }
        parameters
    }

    /// A plain name for each parameter, with its type. The user's name is kept for the documentation.
    pub fn named_parameters(&self) -> Vec<(Ident, TokenStream)> {
        let name = |(index, parameter): (usize, Parameter)| {
            let name = match syn::parse2::<Ident>(parameter.pattern) {
                Ok(name) => ours(&name),
                Err(_) => format_ident!("argument_{index}", span = Span::mixed_site()),
            };
            (name, parameter.ty)
        };
        self.split_parameters()
            .into_iter()
            .enumerate()
            .map(name)
            .collect()
    }

    /// Its declaration for an `extern` block, without the visibility or safety.
    pub fn declaration(&self, name: &Ident) -> TokenStream {
        let Self {
            generics,
            output,
            where_clause,
            ..
        } = self;
        let (names, types): (Vec<_>, Vec<_>) = self.named_parameters().into_iter().unzip();
        quote!(fn #name #generics (#(#names: #types),*) #output #where_clause;)
    }

    /// Lets an `extern` block declare whatever the definition could take.
    pub fn allow_foreign_types(&self) -> Option<TokenStream> {
        self.qualifier("extern")
            .map(|_| quote!(#[allow(improper_ctypes)]))
    }

    /// The `self` or `Self` that shows it to be in an `impl` or a trait.
    pub fn self_token(&self) -> Option<Ident> {
        let receiver = self.split_parameters().into_iter().next();
        let (parameters, output) = (self.parameters.stream(), &self.output);
        let signature = quote!(#parameters #output);
        receiver
            .filter(|first| {
                !first
                    .pattern
                    .clone()
                    .into_iter()
                    .any(|token| is_punct(Some(&token), ':'))
            })
            .and_then(|first| mentions(&first.pattern, &["self"]))
            .or_else(|| mentions(&signature, &["Self"]))
    }

    /// Whether it returns nothing, or with `never` also whether it does not return.
    pub fn returns_unit(&self, never: bool) -> bool {
        let mut output = self.output.to_string();
        output.retain(|letter| letter != ' ');
        matches!(&*output, "" | "->()") || (never && output == "->!")
    }

    /// Refuses a function that is not exactly one symbol.
    pub fn check_one_symbol(&self, errors: &mut Errors) {
        const INSTANTIATED: &str = "has a symbol for each use; put the attribute on a function that calls it with concrete types";
        if self.body.is_none() {
            errors.at(
                &self.name,
                "this function has no body here; put the attribute on its definition",
            );
        } else if let Some(word) = self.qualifier("async") {
            errors.at(
                word,
                "the body of an `async fn` is not in its symbol; use a plain `fn`",
            );
        } else if let Some(parameter) = super::types::first_non_lifetime(&self.generics) {
            errors.at(parameter, format!("a generic function {INSTANTIATED}"));
        } else if let Some(word) = mentions(&self.parameters.stream(), &["impl"]) {
            errors.at(
                word,
                format!("a function that takes `impl Trait` is generic, and {INSTANTIATED}"),
            );
        }
    }

    /// The same, for an attribute that takes only free functions.
    pub fn check_free(&self, attribute: &str, errors: &mut Errors) {
        match self.self_token() {
            Some(token) => errors.at(token, not_free(attribute)),
            None => self.check_one_symbol(errors),
        }
    }

    /// Puts `items` next to the function, and fails the build with `message` if that is in an `impl` or a
    /// trait, which its own tokens need not show.
    ///
    /// A name in a pattern means a constant if one is in scope, and otherwise matches anything. A constant
    /// beside a free function is in scope; an associated one is not. In a trait's `impl` rustc also quotes
    /// the name, so that holds `remedy`.
    pub fn beside(&self, remedy: &str, message: &str, items: &TokenStream) -> TokenStream {
        let probe = format_ident!(
            "_{remedy}_{}",
            ordinal(),
            span = self.name.span().resolved_at(Span::call_site())
        );
        let allow = self.attributes.allow_deprecated();
        let check = quote::quote_spanned! {probe.span()=>
            const _: () = if let #probe = 1 { ::core::panic!(#message) };
        };
        quote! {
            #allow
            const #probe: ::core::primitive::u8 = {
                #check
                #items
                0
            };
        }
    }

    /// The same, for an attribute that takes only free functions.
    pub fn beside_free(&self, attribute: &str, items: &TokenStream) -> TokenStream {
        self.beside(
            "MOVE_THIS_FUNCTION_OUT_OF_THE_IMPL_BLOCK",
            &not_free(attribute),
            items,
        )
    }

    /// Puts `statements` at the top of the body, below any inner attributes.
    pub fn prepend(&mut self, statements: &TokenStream) {
        let Some(body) = &self.body else { return };
        let mut cursor = Cursor::new(body.stream());
        let mut inner = TokenStream::new();
        while cursor.starts_inner_attribute() {
            let (pound, bang, brackets) = (cursor.token(), cursor.token(), cursor.token());
            inner.extend(quote!(#pound #bang #brackets));
        }
        let rest = if inner.is_empty() {
            body.stream()
        } else {
            cursor.rest().into_iter().collect()
        };
        self.body = Some(fragments::refilled(body, quote!(#inner #statements #rest)));
    }
}

fn not_free(attribute: &str) -> String {
    format!("`{attribute}` takes only free functions; write one that calls this method")
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self {
            attributes,
            visibility,
            qualifiers,
            keyword,
            name,
            generics,
            parameters,
            output,
            where_clause,
            body,
        } = self;
        tokens.extend(quote! {
            #attributes #visibility #(#qualifiers)* #keyword #name #generics #parameters #output #where_clause #body
        });
    }
}
