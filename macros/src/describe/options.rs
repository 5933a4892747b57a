//! `#[describe(…)]` and `#[repr(…)]`.

use std::fmt::Write;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Attribute, Data, DeriveInput, LitStr, Meta};

use super::member_name;
use crate::errors::Errors;
use crate::syntax::{Cursor, Parameters};

/// The contents of every attribute called `name`, as one list.
fn lists(attributes: &[Attribute], name: &str) -> TokenStream {
    let contents = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident(name))
        .map(|attribute| match &attribute.meta {
            Meta::List(list) => list.tokens.clone(),
            other => other.to_token_stream(),
        });
    let lists = contents.filter(|list| !list.is_empty()).map(|list| {
        let last = list.clone().into_iter().last();
        let comma = (!crate::syntax::is_punct(last.as_ref(), ',')).then(|| quote!(,));
        quote!(#list #comma)
    });
    lists.collect()
}

pub fn is_skipped(field: &syn::Field, errors: &mut Errors) -> bool {
    let parameters = Parameters::parse(
        Cursor::new(lists(&field.attrs, "describe")),
        &["skip"],
        errors,
    );
    if let Some(word) = parameters.flag("crate") {
        errors.at(word, "`crate` goes on the type, not on a field");
    }
    parameters.flag("skip").is_some()
}

pub struct Options {
    pub krate: TokenStream,
    pub summary: Option<String>,
}

impl Options {
    pub fn parse(input: &DeriveInput, errors: &mut Errors) -> Self {
        let forms = &["summary = \"{id}: {name}\""];
        let parameters =
            Parameters::parse(Cursor::new(lists(&input.attrs, "describe")), forms, errors);
        if let Data::Enum(data) = &input.data {
            for tokens in data
                .variants
                .iter()
                .map(|variant| lists(&variant.attrs, "describe"))
                .filter(|tokens| !tokens.is_empty())
            {
                errors.at(
                    tokens.into_iter().next(),
                    "a variant takes no `#[describe]`; put `skip` on its fields",
                );
            }
        }
        let summary = parameters
            .literal::<LitStr>("summary", errors)
            .and_then(|summary| {
                let checked = check_summary(&summary.value(), input);
                checked
                    .map_err(|reason| errors.at(&summary, reason))
                    .ok()
                    .map(|()| summary.value())
            });
        Self {
            krate: parameters.krate(errors),
            summary,
        }
    }
}

fn check_summary(template: &str, input: &DeriveInput) -> Result<(), String> {
    let Data::Struct(data) = &input.data else {
        return Err("only a struct can have a summary; an enum shows as its variant".to_owned());
    };
    let described = data
        .fields
        .iter()
        .zip(data.fields.members())
        .filter(|(field, _)| !is_skipped(field, &mut Errors::default()));
    let names: Vec<_> = described.map(|(_, member)| member_name(&member)).collect();
    if template.is_empty() || template.contains(char::is_control) {
        return Err("a summary is one line of text, such as \"{id}: {name}\"".to_owned());
    }
    let mut rest = template;
    while let Some(brace) = rest.find(['{', '}']) {
        rest = &rest[brace..];
        if let Some(after) = rest.strip_prefix("{{").or(rest.strip_prefix("}}")) {
            rest = after;
        } else if let Some((name, after)) = rest
            .strip_prefix('{')
            .and_then(|inside| inside.split_once('}'))
        {
            if !names.iter().any(|known| known == name) {
                return Err(format!(
                    "`{}` has no described field `{name}`; write one of `{{{}}}`",
                    input.ident,
                    names.join("}`, `{")
                ));
            }
            rest = after;
        } else {
            return Err(
                "this summary has an unmatched brace; write `{{` or `}}` for a brace itself"
                    .to_owned(),
            );
        }
    }
    Ok(())
}

/// Makes `text` one field of a note, and harmless inside assembly.
pub fn percent_encode(text: &str) -> String {
    text.bytes().fold(String::new(), |mut encoded, byte| {
        if byte.is_ascii_alphanumeric() {
            encoded.push(byte.into());
        } else {
            let _ = write!(encoded, "%{byte:02X}");
        }
        encoded
    })
}

pub struct Repr {
    pub is_c: bool,
    is_packed: bool,
    integer: Option<Ident>,
}

impl Repr {
    pub fn parse(input: &DeriveInput) -> Self {
        let mut cursor = Cursor::new(lists(&input.attrs, "repr"));
        let words: Vec<_> = std::iter::from_fn(|| cursor.token())
            .filter_map(|token| match token {
                TokenTree::Ident(word) => Some(word),
                _ => None,
            })
            .collect();
        Self {
            is_c: words.iter().any(|word| word == "C"),
            is_packed: words.iter().any(|word| word == "packed"),
            integer: words
                .into_iter()
                .find(|word| word.to_string().starts_with(['u', 'i'])),
        }
    }

    /// The `repr` of an enum's tag alone.
    pub fn tag(&self) -> Option<TokenStream> {
        self.integer
            .as_ref()
            .map(ToTokens::to_token_stream)
            .or(self.is_c.then(|| quote!(C)))
    }

    pub fn flags(&self, krate: &TokenStream) -> TokenStream {
        let c = self.is_c.then(|| quote!(| #krate::format::flags::REPR_C));
        let packed = self
            .is_packed
            .then(|| quote!(| #krate::format::flags::PACKED));
        quote!(0 #c #packed)
    }
}
