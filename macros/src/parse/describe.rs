//! The input of `#[derive(Describe)]`, with its `#[describe(…)]` and `#[repr(…)]`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, DeriveInput, Generics, LitStr, Member, Type};

use super::parameters::{Piece, joined};
use super::{Attributes, Parameters, crate_path, fragments, label, mention, opaque};
use crate::errors::Errors;

pub struct Described {
    pub krate: TokenStream,
    pub name: Ident,
    pub generics: Generics,
    /// `struct`, `enum` or `union`.
    pub keyword: TokenStream,
    pub data: Data,
    pub repr: Repr,
    pub summary: Option<LitStr>,
    pub has_deprecated_part: bool,
    /// Whether its types hold the wrappers of [`opaque`].
    pub is_wrapped: bool,
}

pub enum Data {
    Struct(Vec<Field>),
    Enum(Vec<Variant>),
    Union,
}

pub struct Variant {
    pub name: Ident,
    pub fields: Vec<Field>,
    pub discriminant: Option<TokenStream>,
}

pub struct Field {
    pub member: Member,
    pub ty: Type,
    pub is_skipped: bool,
}

#[derive(Default)]
pub struct Repr {
    pub is_c: bool,
    pub is_packed: bool,
    pub is_transparent: bool,
    pub integer: Option<Ident>,
}

/// The contents of every attribute called `name`, as one list.
fn lists(attributes: &[Attribute], name: &str) -> Vec<Piece> {
    let named = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident(name));
    joined(named.map(Attributes::arguments))
}

impl Described {
    pub fn parse(tokens: TokenStream, errors: &mut Errors) -> syn::Result<Self> {
        let has_deprecated_part = mention(&tokens, "deprecated").is_some();
        let (tokens, is_wrapped) = opaque::wrapped(&fragments::tokens(tokens));
        let input: DeriveInput = syn::parse2(tokens)?;
        let parameters = Parameters::parse(
            lists(&input.attrs, "describe"),
            &["summary = \"{id}: {name}\""],
            errors,
        );
        let krate = parameters.get("crate").map(|given| {
            let (name, value) = (&given.name, &given.value);
            quote::quote!(#name = #value)
        });
        let (keyword, data) = match input.data {
            syn::Data::Struct(data) => (
                data.struct_token.to_token_stream(),
                Data::Struct(fields(data.fields, errors)),
            ),
            syn::Data::Enum(data) => {
                let mut variants = Vec::new();
                for variant in data.variants {
                    variants.push(Variant::parse(variant, errors));
                }
                (data.enum_token.to_token_stream(), Data::Enum(variants))
            }
            syn::Data::Union(data) => (data.union_token.to_token_stream(), Data::Union),
        };
        Ok(Self {
            krate: crate_path(&krate.unwrap_or_default()),
            name: input.ident,
            generics: input.generics,
            keyword,
            data,
            repr: Repr::parse(&input.attrs),
            summary: parameters.literal("summary", errors),
            has_deprecated_part,
            is_wrapped,
        })
    }

    /// Whether it has type or const parameters.
    pub fn is_generic(&self) -> bool {
        super::first_non_lifetime(&self.generics).is_some()
    }

    /// Every field, with the name of its variant if it has one.
    pub fn fields(&self) -> Vec<(Option<&Ident>, &Field)> {
        let mut all = Vec::new();
        match &self.data {
            Data::Struct(fields) => all.extend(fields.iter().map(|field| (None, field))),
            Data::Enum(variants) => {
                for variant in variants {
                    all.extend(
                        variant
                            .fields
                            .iter()
                            .map(|field| (Some(&variant.name), field)),
                    );
                }
            }
            Data::Union => {}
        }
        all
    }
}

impl Variant {
    fn parse(variant: syn::Variant, errors: &mut Errors) -> Self {
        if let Some(piece) = lists(&variant.attrs, "describe").first() {
            errors.at(
                &piece.tokens.first(),
                &"a variant takes no `#[describe]`; put `skip` on its fields",
            );
        }
        Self {
            name: variant.ident,
            fields: fields(variant.fields, errors),
            discriminant: variant
                .discriminant
                .map(|(_, value)| value.into_token_stream()),
        }
    }
}

fn fields(written: syn::Fields, errors: &mut Errors) -> Vec<Field> {
    let mut fields = Vec::new();
    for field in written {
        let parameters = Parameters::parse(lists(&field.attrs, "describe"), &["skip"], errors);
        if let Some(word) = parameters.word("crate") {
            errors.at(word, &"`crate` goes on the type, not on a field");
        }
        fields.push(Field {
            member: field.ident.map_or(fields.len().into(), Member::Named),
            ty: field.ty,
            is_skipped: parameters.get("skip").is_some(),
        });
    }
    fields
}

impl Field {
    /// Its name, or its number in a tuple.
    pub fn label(&self) -> String {
        match &self.member {
            Member::Named(name) => label(name),
            Member::Unnamed(index) => index.index.to_string(),
        }
    }
}

impl Repr {
    /// rustc has checked these before a derive sees them.
    fn parse(attributes: &[Attribute]) -> Self {
        let mut repr = Self::default();
        for piece in lists(attributes, "repr") {
            let mut first = piece.tokens.into_iter().next();
            while let Some(contents) = first.as_ref().and_then(fragments::contents) {
                first = contents.into_iter().next();
            }
            let Some(TokenTree::Ident(word)) = first else {
                continue;
            };
            match &*word.to_string() {
                "C" => repr.is_c = true,
                "packed" => repr.is_packed = true,
                "transparent" => repr.is_transparent = true,
                name if name.starts_with(['u', 'i']) => repr.integer = Some(word),
                _ => {}
            }
        }
        repr
    }

    /// Whether the language says where an enum's fields are.
    pub fn fixes_layout(&self) -> bool {
        self.is_c || self.integer.is_some()
    }
}
