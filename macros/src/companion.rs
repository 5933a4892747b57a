//! The macro and the type that a declaration leaves under its own name, for others to refer to.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use crate::identity::Identity;

/// The user's name as if we had written it, so that lints about its case or use stay quiet.
pub fn ours(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(name.span().resolved_at(Span::call_site()));
    name
}

/// Defines `name!`, which passes `facts` and a request on to a callback.
pub fn macro_for(
    visibility: &TokenStream,
    name: &Ident,
    id: Identity,
    facts: &TokenStream,
) -> TokenStream {
    let unique = format_ident!(
        "__linkage_{}_{}",
        id.text(),
        name.unraw(),
        span = Span::call_site()
    );
    let export = (visibility.to_string() == "pub").then(|| {
        quote! {
            #[macro_export]
            #[allow(non_local_definitions)]
        }
    });
    let (visibility, name) = (respan(visibility), ours(name));
    quote! {
        #[doc(hidden)]
        #export
        macro_rules! #unique {
            ([$($callback:tt)*] $request:tt) => { $($callback)*! { #facts $request } };
        }
        #[doc(hidden)]
        #visibility use #unique as #name;
    }
}

/// Defines the type `name`, which ties `contents` to `id`.
pub fn type_for(
    krate: &TokenStream,
    visibility: &TokenStream,
    name: &Ident,
    id: Identity,
    contents: &TokenStream,
) -> TokenStream {
    let (visibility, name, number) = (respan(visibility), ours(name), id.number());
    quote! {
        #[doc(hidden)]
        #visibility type #name = fn(#krate::__private::Identity<'static, #number>) -> #contents;
    }
}

/// Asks the declaration at `path` to call `linkage::callback!`.
pub fn ask(
    path: &TokenStream,
    krate: &TokenStream,
    callback: &str,
    request: &TokenStream,
) -> TokenStream {
    let callback = Ident::new(callback, Span::call_site());
    quote!(#path! { [#krate::#callback] { #request } })
}

/// An item's span starts at its visibility, so that too must be ours for lints to stay quiet.
fn respan(tokens: &TokenStream) -> TokenStream {
    let ours = |mut token: proc_macro2::TokenTree| {
        token.set_span(token.span().resolved_at(Span::call_site()));
        token
    };
    tokens.clone().into_iter().map(ours).collect()
}
