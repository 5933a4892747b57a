//! `#[linkage::linkage]`.

mod functions;
mod methods;
mod request;
mod sections;
mod statics;
mod weak;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

use crate::errors::{self, Errors};
use crate::syntax::{Attributes, Item};
use request::Request;
pub use sections::check_syntax as check_section_syntax;

pub fn expand(parameters: TokenStream, item: TokenStream) -> TokenStream {
    errors::attribute(item, |tokens, errors| {
        let request = Request::parse(parameters, errors);
        match Item::parse(tokens.clone()) {
            Item::Static(mut item) => {
                item.definition(errors)?;
                request.check_not_empty(errors);
                check_neighbours(&request, &mut item.attributes, errors);
                let placed = (!errors.any())
                    .then(|| statics::expand(&request, &mut item, errors))
                    .flatten();
                placed.or_else(|| Some(item.into_token_stream()))
            }
            Item::Function(mut function) => {
                function.check_one_symbol(errors);
                function.body.as_ref()?;
                request.check_not_empty(errors);
                check_neighbours(&request, &mut function.attributes, errors);
                let placed = (!errors.any())
                    .then(|| functions::expand(&request, &mut function, errors))
                    .flatten();
                placed.or_else(|| Some(function.into_token_stream()))
            }
            Item::Other(Some(TokenTree::Ident(word))) if word == "impl" => {
                if let Some(parameter) = request.first_effect() {
                    errors.at(parameter, "on an `impl` block the attribute only enables it on the methods; move this to each method");
                }
                methods::annotate(&request.krate, tokens)
            }
            other => {
                other.refuse("linkage", "a static, a function or an `impl` block", errors);
                None
            }
        }
    })
}

/// Refuses other attributes that decide the same things, and takes them off so that they add no errors.
fn check_neighbours(request: &Request, attributes: &mut Attributes, errors: &mut Errors) {
    for second in attributes.remove(&["linkage"]).0 {
        errors.at(
            second,
            "an item takes one `#[linkage::linkage]`; merge their parameters",
        );
    }
    let mut conflict = |parameter: Option<&dyn ToTokens>, names: &[&str], remedy: &str| {
        if parameter.is_some() {
            for attribute in attributes.remove(names).0 {
                errors.at(
                    &attribute,
                    format!(
                        "`{}` conflicts with `#[linkage::linkage]` here; {remedy}",
                        attribute.name
                    ),
                );
            }
        }
    };
    let section = request.section.as_ref().map(|section| section as _);
    let moved = request.moves().map(|word| word as _);
    let name = request.name.as_ref().map(|name| name as _);
    conflict(
        section.or(moved),
        &["link_section"],
        "use only its `section` parameter",
    );
    conflict(
        name.or(moved),
        &["no_mangle", "export_name"],
        "use only its `name` parameter",
    );
    conflict(moved, &["used"], "use only its `used` parameter");
}
