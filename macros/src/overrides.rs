//! `#[linkage::overrides]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use crate::syntax::{Cursor, Item, Parameters, Static, types};
use crate::{companion, errors, identity};

const ATTRIBUTE: &str = "#[linkage::overrides]";

pub fn expand(parameters: TokenStream, item: TokenStream) -> TokenStream {
    errors::attribute(item, |tokens, errors| {
        let mut cursor = Cursor::new(parameters);
        let missing =
            "name the weak default first, as in `#[linkage::overrides(library::on_idle)]`";
        let path = Parameters::leading_path(&mut cursor, missing, errors)?;
        let krate = Parameters::parse(cursor, &[], errors).krate(errors);
        let site = identity::site();
        let replace = |subject| {
            companion::ask(
                &companion::function_path(&path),
                &krate,
                "__overrides",
                &quote!([#path] #site #subject),
            )
        };
        let output = match Item::parse(tokens.clone()) {
            Item::Static(item) => {
                let value = item.definition(errors)?;
                if let Some(word) = &item.mutability {
                    errors.at(
                        word,
                        "a weak static is immutable, so its override is too; remove `mut`",
                    );
                }
                let Static {
                    attributes,
                    visibility,
                    name,
                    ty,
                    ..
                } = &item;
                if let Some(attribute) = attributes.find(&["deprecated"]) {
                    errors.at(
                        attribute,
                        "users name the default, not its override; deprecate that instead",
                    );
                }
                let (label, explicit) =
                    (name.unraw().to_string(), types::with_explicit_lifetimes(ty));
                replace(
                    quote!(#label static [#attributes #visibility] #name [#ty] [#explicit] { #value }),
                )
            }
            Item::Function(function) => {
                function.check_free(ATTRIBUTE, errors);
                if let Some(attribute) = function.attribute(&["track_caller"]) {
                    errors.at(attribute, "callers of a weak function do not pass their location; remove `#[track_caller]`");
                }
                let (name, label) = (&function.name, function.name.unraw().to_string());
                let replacement =
                    function.beside_free(ATTRIBUTE, &replace(quote!(#label fn #name)));
                quote!(#tokens #replacement)
            }
            other => {
                other.refuse("overrides", "a static or a function", errors);
                return None;
            }
        };
        (!errors.any()).then_some(output)
    })
}
