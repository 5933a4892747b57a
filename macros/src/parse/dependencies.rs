//! The input of `link_dependencies!`.

use proc_macro2::{Ident, TokenStream};
use syn::Token;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};

use super::parameters::pieces;
use super::{Parameters, label};
use crate::errors::Errors;

/// The names of the crates to leave out.
pub fn exceptions(input: TokenStream, errors: &mut Errors) -> Vec<String> {
    let parameters = Parameters::parse(pieces(input), &["except = [other_allocator]"], errors);
    let Some(given) = parameters.get("except") else {
        return Vec::new();
    };
    let list = |input: ParseStream| {
        let list;
        syn::bracketed!(list in input);
        let mut names = Vec::new();
        while !list.is_empty() {
            names.push(label(&Ident::parse_any(&list)?));
            if !list.is_empty() {
                list.parse::<Token![,]>()?;
            }
        }
        Ok(names)
    };
    list.parse2(given.value.clone()).unwrap_or_else(|_| {
        errors.at(&given.value, &"`except` takes the crates' names as Rust code spells them, as in `except = [other_allocator]`");
        Vec::new()
    })
}
