//! The parameters of a macro: `flag` or `name = value`, with commas between.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::Token;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};

use super::Cursor;
use crate::errors::Errors;

pub struct Parameters {
    given: Vec<(Ident, TokenStream)>,
    /// How each valid parameter is written.
    forms: &'static [&'static str],
}

const CRATE: &str = "crate = path";

fn name_of(form: &str) -> &str {
    form.split(' ').next().unwrap_or(form)
}

impl Parameters {
    /// `forms` shows each valid parameter as users write it. Only `after` may be repeated.
    pub fn parse(mut cursor: Cursor, forms: &'static [&'static str], errors: &mut Errors) -> Self {
        let mut parameters = Self {
            given: Vec::new(),
            forms,
        };
        while !cursor.is_empty() {
            let Some(name) = cursor.ident() else {
                errors.at(
                    cursor.token(),
                    format!("expected a parameter; {}", parameters.valid()),
                );
                break;
            };
            let equals = cursor.punct('=');
            let value = cursor.expression();
            cursor.punct(',');
            let word = name.to_string();
            let Some(form) = parameters.form(&word) else {
                errors.at(
                    &name,
                    format!("unknown parameter `{name}`; {}", parameters.valid()),
                );
                continue;
            };
            let takes_value = form.contains('=');
            if !takes_value && equals.is_none() && !value.is_empty() {
                errors.at(value, format!("expected a comma after `{name}`"));
            } else if takes_value != equals.is_some() || takes_value == value.is_empty() {
                let kind = if takes_value {
                    "needs a value"
                } else {
                    "takes no value"
                };
                errors.at(
                    quote!(#name #equals #value),
                    format!("`{name}` {kind}; write `{form}`"),
                );
            } else if word != "after" && parameters.flag(&word).is_some() {
                errors.at(&name, format!("`{name}` is given twice; remove one"));
            } else {
                parameters.given.push((name, value));
            }
        }
        parameters
    }

    /// Reads the path that comes before the parameters.
    pub fn leading_path(
        cursor: &mut Cursor,
        missing: &str,
        errors: &mut Errors,
    ) -> Option<TokenStream> {
        let tokens = cursor.expression();
        cursor.punct(',');
        let path = path(tokens.clone());
        if path.is_none() {
            errors.at(tokens, missing);
        }
        path
    }

    fn form(&self, name: &str) -> Option<&'static str> {
        match name {
            "crate" => Some(CRATE),
            _ => self
                .forms
                .iter()
                .copied()
                .find(|form| name_of(form) == name),
        }
    }

    fn valid(&self) -> String {
        let names: Vec<_> = self
            .forms
            .iter()
            .map(|form| format!("`{}`", name_of(form)))
            .collect();
        match &*names.join(", ") {
            "" => "the only one is `crate`".to_owned(),
            names => format!("the valid ones are {names} and `crate`"),
        }
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &(Ident, TokenStream)> {
        self.given.iter().filter(move |(given, _)| given == name)
    }

    /// The parameter's name as written, if it is there.
    pub fn flag(&self, name: &str) -> Option<&Ident> {
        self.given
            .iter()
            .map(|(given, _)| given)
            .find(|given| *given == name)
    }

    pub fn literal<T: Parse>(&self, name: &'static str, errors: &mut Errors) -> Option<T> {
        let (_, value) = self.all(name).next()?;
        let parsed = syn::parse2(value.clone()).ok();
        if parsed.is_none() {
            let form = self.form(name).unwrap_or(name);
            errors.at(value, format!("`{name}` must be a literal, as in `{form}`"));
        }
        parsed
    }

    /// Where `linkage` is.
    pub fn krate(&self, errors: &mut Errors) -> TokenStream {
        let given = self.all("crate").next().and_then(|(_, value)| {
            let path = path(value.clone());
            if path.is_none() {
                errors.at(
                    value,
                    "`crate` must be a path without quotes, as in `crate = framework::linkage`",
                );
            }
            path
        });
        given.unwrap_or_else(|| quote!(::linkage))
    }

    /// `tokens` as a path without generic arguments.
    pub fn path(tokens: &TokenStream) -> Option<TokenStream> {
        path(tokens.clone())
    }
}

fn path(tokens: TokenStream) -> Option<TokenStream> {
    // A path that a declarative macro passed in must be opened to be called as a macro.
    let mut cursor = Cursor::new(tokens);
    let flat: TokenStream = std::iter::from_fn(|| cursor.token()).collect();
    segments.parse2(flat.clone()).ok().map(|()| flat)
}

fn segments(input: ParseStream) -> syn::Result<()> {
    input.parse::<Option<Token![::]>>()?;
    loop {
        if input.peek(Token![crate]) || input.peek(Token![self]) || input.peek(Token![super]) {
            Ident::parse_any(input)?;
        } else {
            input.parse::<Ident>()?;
        }
        if input.is_empty() {
            return Ok(());
        }
        input.parse::<Token![::]>()?;
    }
}
