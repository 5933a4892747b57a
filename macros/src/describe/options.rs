//! `#[describe(…)]` and `#[repr(…)]`.

use std::fmt::Write;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::LitStr;

use crate::errors::Errors;
use crate::syntax::{Attributes, Cursor, Data, DataType, Field, Parameters, is_punct};

/// The contents of every attribute called `name`, as one list.
fn lists(attributes: &Attributes, name: &str) -> TokenStream {
    let mut lists = TokenStream::new();
    for attribute in &attributes.0 {
        let list = &attribute.arguments;
        if attribute.name == name
            && let Some(last) = Cursor::new(list.clone()).last()
        {
            let comma = (!is_punct(Some(&last), ',')).then(|| quote!(,));
            lists.extend(quote!(#list #comma));
        }
    }
    lists
}

pub fn is_skipped(field: &Field, errors: &mut Errors) -> bool {
    let parameters = Parameters::parse(
        Cursor::new(lists(&field.attributes, "describe")),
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
    pub fn parse(input: &DataType, errors: &mut Errors) -> Self {
        let forms = &["summary = \"{id}: {name}\""];
        let parameters = Parameters::parse(
            Cursor::new(lists(&input.attributes, "describe")),
            forms,
            errors,
        );
        if let Data::Enum(variants) = &input.data {
            for tokens in variants
                .iter()
                .map(|variant| lists(&variant.attributes, "describe"))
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

fn check_summary(template: &str, input: &DataType) -> Result<(), String> {
    let Data::Struct(fields) = &input.data else {
        return Err("only a struct can have a summary; an enum shows as its variant".to_owned());
    };
    let described = fields
        .iter()
        .filter(|field| !is_skipped(field, &mut Errors::default()));
    let names: Vec<_> = described.map(Field::label).collect();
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
                    input.name,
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
    is_transparent: bool,
    integer: Option<Ident>,
}

impl Repr {
    pub fn parse(input: &DataType) -> Self {
        let mut cursor = Cursor::new(lists(&input.attributes, "repr"));
        let words: Vec<_> = std::iter::from_fn(|| cursor.token())
            .filter_map(|token| match token {
                TokenTree::Ident(word) => Some(word),
                _ => None,
            })
            .collect();
        Self {
            is_c: words.iter().any(|word| word == "C"),
            is_transparent: words.iter().any(|word| word == "transparent"),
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
        let transparent = self
            .is_transparent
            .then(|| quote!(| #krate::format::flags::TRANSPARENT));
        quote!(0 #c #packed #transparent)
    }
}
