//! The attribute of the exporters example.

use proc_macro::TokenStream;
use quote::quote;
use syn::{DeriveInput, parse_macro_input};

/// Registers a unit struct that implements `Exporter`, under its name.
#[proc_macro_attribute]
pub fn exporter(_parameters: TokenStream, item: TokenStream) -> TokenStream {
    let item = parse_macro_input!(item as DeriveInput);
    let (ty, name) = (&item.ident, item.ident.to_string());
    quote! {
        #item
        crate::framework::linkage::submit!(
            crate::framework::Plugin { name: #name, exporter: &#ty },
            key = #name
        );
    }
    .into()
}
