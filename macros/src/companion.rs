//! The macro and the type that a declaration leaves under its own name, for others to refer to.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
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

/// The standard library's macros that a function could be named after. A second macro of such a name
/// would make every use of it ambiguous.
const PRELUDE: &str = "assert assert_eq assert_ne bench cfg column compile_error concat dbg debug_assert \
    derive env eprint eprintln file format format_args global_allocator include include_bytes include_str \
    line matches module_path option_env panic print println stringify test thread_local todo unimplemented \
    unreachable vec write writeln";

/// The name of a function's macro.
fn for_function(name: &Ident) -> Ident {
    match PRELUDE.split(' ').any(|taken| name == taken) {
        true => format_ident!("{name}_function", span = name.span()),
        false => name.clone(),
    }
}

/// As [`macro_for`], for a name that users may also have given to a macro. It is imported by a glob, which
/// yields to theirs.
pub fn macro_for_function(
    visibility: &TokenStream,
    name: &Ident,
    id: Identity,
    facts: &TokenStream,
) -> TokenStream {
    let module = format_ident!("__linkage_{}", id.text());
    let is_public = visibility.to_string() == "pub";
    let inner = if is_public {
        quote!(pub)
    } else {
        quote!(pub(crate))
    };
    let definition = macro_for(&inner, &for_function(name), id, facts);
    let visibility = respan(visibility);
    quote! {
        mod #module { #definition }
        #[doc(hidden)]
        #visibility use #module::*;
    }
}

/// The path of the macro that [`macro_for_function`] defined for the item at `path`.
pub fn function_path(path: &TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = path.clone().into_iter().collect();
    if let Some(TokenTree::Ident(name)) = tokens.last_mut() {
        *name = for_function(name);
    }
    tokens.into_iter().collect()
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

/// What the declaration that [`type_for`] defined takes: a set's element, or the type of an override.
pub fn element(krate: &TokenStream, name: &Ident, id: Identity) -> TokenStream {
    let (name, number) = (ours(name), id.number());
    quote!(<#name as #krate::__private::Declared<#number>>::Element)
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
    let ours = |mut token: TokenTree| {
        token.set_span(token.span().resolved_at(Span::call_site()));
        token
    };
    tokens.clone().into_iter().map(ours).collect()
}
