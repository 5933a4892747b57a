//! Naming every dependency, so that rustc loads it.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

/// Names each of `dependencies` that is not among `except`.
pub fn link(dependencies: &[String], except: &[String]) -> TokenStream {
    let mut items = TokenStream::new();
    for name in dependencies.iter().filter(|name| !except.contains(name)) {
        // A name that cannot be a raw identifier is one that no Rust code could refer to either.
        if syn::parse_str::<Ident>(&format!("r#{name}")).is_ok() {
            let name = Ident::new_raw(name, Span::call_site());
            items.extend(quote!(extern crate #name as _;));
        }
    }
    items
}
