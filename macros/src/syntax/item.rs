//! Items and their attributes.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;

use super::{Cursor, Function, is_punct};
use crate::errors::Errors;

#[derive(Clone)]
pub struct Attribute {
    pound: TokenTree,
    brackets: Group,
    /// The last segment of its path, within `unsafe(…)` if there is one.
    pub name: String,
    /// What follows the path, without its parentheses or `=`.
    pub arguments: TokenStream,
}

impl Attribute {
    pub(super) fn parse(cursor: &mut Cursor) -> Option<Self> {
        let pound = cursor.punct('#')?;
        cursor.punct('!');
        let brackets = cursor.group(Delimiter::Bracket)?;
        let mut inside = Cursor::new(brackets.stream());
        if inside.keyword("unsafe").is_some() {
            inside = Cursor::new(inside.contents());
        }
        let mut name = String::new();
        loop {
            if let Some(segment) = inside.ident() {
                name = segment.unraw().to_string();
            } else if inside.punct(':').is_none() {
                break;
            }
        }
        let arguments = match inside.punct('=') {
            Some(_) => inside.rest().into_iter().collect(),
            None => inside.contents(),
        };
        Some(Self {
            pound,
            brackets,
            name,
            arguments,
        })
    }
}

impl ToTokens for Attribute {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.pound.to_tokens(tokens);
        self.brackets.to_tokens(tokens);
    }
}

#[derive(Clone, Default)]
pub struct Attributes(pub Vec<Attribute>);

impl Attributes {
    /// Outer attributes. An inner one is left where it is.
    pub fn parse(cursor: &mut Cursor) -> Self {
        let mut attributes = Vec::new();
        while is_punct(cursor.peek(), '#') && !cursor.starts_inner_attribute() {
            attributes.extend(Attribute::parse(cursor));
        }
        Self(attributes)
    }

    pub fn find(&self, names: &[&str]) -> Option<&Attribute> {
        self.0
            .iter()
            .find(|attribute| names.contains(&&*attribute.name))
    }

    /// Takes out all that have one of `names`.
    pub fn remove(&mut self, names: &[&str]) -> Self {
        Self(
            self.0
                .extract_if(.., |attribute| names.contains(&&*attribute.name))
                .collect(),
        )
    }

    /// Turns each `expect` into an `allow`, for an item that becomes two: only one may raise the lint.
    pub fn relax(&mut self) {
        for Attribute { arguments, .. } in self.remove(&["expect"]).0 {
            self.0.extend(Attribute::parse(&mut Cursor::new(
                quote!(#[allow(#arguments)]),
            )));
        }
    }

    /// The lints that the user has silenced, for what we generate beside the item.
    pub fn allowances(&self) -> Self {
        let mut allowances = self.clone();
        allowances.relax();
        allowances.remove(&["allow"])
    }

    /// Takes out those that belong on the name that users see, when the definition moves behind it.
    pub fn remove_public(&mut self) -> Self {
        self.relax();
        let mut public = self.remove(&["doc", "deprecated", "must_use"]);
        public.0.extend(self.allowances().0);
        public
    }

    /// Lets generated code name the item without a warning.
    pub fn allow_deprecated(&self) -> Option<TokenStream> {
        self.find(&["deprecated"])
            .map(|_| quote!(#[allow(deprecated)]))
    }
}

impl ToTokens for Attributes {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0
            .iter()
            .for_each(|attribute| attribute.to_tokens(tokens));
    }
}

#[derive(Clone)]
pub struct Static {
    pub attributes: Attributes,
    pub visibility: TokenStream,
    pub keyword: Ident,
    pub mutability: Option<Ident>,
    pub name: Ident,
    pub ty: TokenStream,
    pub value: Option<TokenStream>,
}

impl Static {
    /// Refuses what is not one symbol defined here, and otherwise gives the initialiser.
    pub fn definition(&self, errors: &mut Errors) -> Option<&TokenStream> {
        if let Some(attribute) = self.attributes.find(&["thread_local"]) {
            errors.at(
                attribute,
                "a thread-local has no single address; use a plain `static`",
            );
            return None;
        }
        if self.value.is_none() {
            let message = "this static is defined elsewhere; put the attribute on its definition";
            errors.at(&self.name, message);
        }
        self.value.as_ref()
    }
}

impl ToTokens for Static {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self {
            attributes,
            visibility,
            keyword,
            mutability,
            name,
            ty,
            value,
        } = self;
        let end = quote::quote_spanned!(name.span()=> ;);
        tokens
            .extend(quote!(#attributes #visibility #keyword #mutability #name: #ty = #value #end));
    }
}

pub enum Item {
    Static(Static),
    Function(Box<Function>),
    /// Anything else, by the token that shows what it is.
    Other(Option<TokenTree>),
}

impl Item {
    pub fn parse(tokens: TokenStream) -> Self {
        let mut cursor = Cursor::new(tokens);
        let attributes = Attributes::parse(&mut cursor);
        let visibility = cursor.visibility();
        let mut qualifiers = Vec::new();
        while let Some(word) = cursor.ident() {
            match &*word.to_string() {
                "static" => {
                    let parsed = Self::rest_of_static(cursor, attributes, visibility, word.clone());
                    return parsed.map_or(Self::Other(Some(word.into())), Self::Static);
                }
                "fn" => {
                    let parsed =
                        Function::parse(cursor, attributes, visibility, qualifiers, word.clone());
                    return parsed.map_or(Self::Other(Some(word.into())), |parsed| {
                        Self::Function(parsed.into())
                    });
                }
                "const" | "async" | "unsafe" | "safe" | "extern" => {
                    qualifiers.push(TokenTree::from(word));
                    qualifiers.extend(cursor.literal());
                }
                "impl" | "trait" => return Self::Other(Some(word.into())),
                _ => return Self::Other(qualifiers.into_iter().next().or(Some(word.into()))),
            }
        }
        let block = qualifiers
            .into_iter()
            .rfind(|word| matches!(word, TokenTree::Ident(_)));
        Self::Other(block.or_else(|| cursor.token()))
    }

    fn rest_of_static(
        mut cursor: Cursor,
        attributes: Attributes,
        visibility: TokenStream,
        keyword: Ident,
    ) -> Option<Static> {
        let mutability = cursor.keyword("mut");
        let name = cursor.ident()?;
        cursor.punct(':')?;
        cursor.last();
        let ty = cursor.until_punct('=');
        let value = cursor
            .punct('=')
            .map(|_| cursor.rest().into_iter().collect());
        Some(Static {
            attributes,
            visibility,
            keyword,
            mutability,
            name,
            ty,
            value,
        })
    }

    /// Says that `attribute` goes on `wanted`, and not on this.
    pub fn refuse(&self, attribute: &str, wanted: &str, errors: &mut Errors) {
        let token = match self {
            Self::Static(item) => item.keyword.to_token_stream(),
            Self::Function(item) => item.keyword.to_token_stream(),
            Self::Other(token) => token.to_token_stream(),
        };
        let reason = match &*token.to_string() {
            "const" if wanted.contains("static") => {
                "; a `const` or thread-local has no single address, so write a plain `static`"
            }
            "thread_local" => "; a thread-local has no single address, so write a plain `static`",
            "let" => "; a local variable has no symbol, so write `static`",
            "extern" => "; foreign items are defined elsewhere, so put it on the definition",
            _ => "",
        };
        errors.at(
            token,
            format!("`#[linkage::{attribute}]` goes on {wanted}{reason}"),
        );
    }
}
