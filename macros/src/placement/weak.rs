//! Weak defaults.
//!
//! The default moves behind the user's name, which from then on leads to a symbol. So every use sees an
//! override, and the optimiser never sees the default in its place.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::request::Visibility;
use super::{Request, functions, statics};
use crate::companion;
use crate::errors::Errors;
use crate::identity::Identity;
use crate::syntax::{Function, Static};

/// The linker's names for one weak item.
struct Symbol {
    id: String,
    name: String,
    /// `[hidden]` or `[]`.
    visibility: TokenStream,
    /// The item's name, with only what any linker script takes.
    label: String,
}

impl Symbol {
    fn new(request: &Request, item: &Ident, id: Identity) -> Self {
        let (id, label) = (id.text(), item.unraw().to_string());
        let hidden = request.name.is_none() || request.visibility == Visibility::Hidden;
        Self {
            name: request
                .name
                .as_ref()
                .map_or_else(|| format!("linkage_{id}_{label}"), syn::LitStr::value),
            visibility: if hidden { quote!([hidden]) } else { quote!([]) },
            id,
            label,
        }
    }

    /// What overrides and tools find the item by.
    fn publish(
        &self,
        request: &Request,
        kind: &str,
        visibility: &TokenStream,
        item: &Ident,
        id: Identity,
        ty: &TokenStream,
    ) -> TokenStream {
        let Self {
            id: text,
            name,
            visibility: hidden,
            label,
        } = self;
        let (krate, kind, number) = (&request.krate, format_ident!("{kind}"), id.number());
        let companion_macro = companion::macro_for_function(
            visibility,
            item,
            id,
            &quote!(#kind [#text #number #name #hidden #label]),
        );
        let companion_type = companion::type_for(
            krate,
            visibility,
            item,
            id,
            &quote!(#krate::__private::Weak<#ty>),
        );
        let limit = request.weak_name_limit();
        quote! {
            #companion_macro #companion_type #limit
            #krate::__note_of! { "weak", #label, #text, #name }
        }
    }
}

pub fn expand_function(request: &Request, function: &Function) -> TokenStream {
    let krate = &request.krate;
    let Function {
        visibility,
        qualifiers,
        keyword,
        name,
        generics,
        output,
        ..
    } = function;
    let (names, types): (Vec<_>, Vec<_>) = function.named_parameters().into_iter().unzip();

    let mut default = function.clone();
    default.attributes.relax();
    let definition_only = default.attributes.remove(&["inline", "cold", "naked"]);
    let attributes = std::mem::replace(&mut default.attributes, definition_only);
    default.visibility = TokenStream::new();
    default.name = format_ident!(
        "__linkage_default_{}",
        name.unraw(),
        span = companion::ours(name).span()
    );
    let default_name = &default.name;
    let (lint, abi) = (function.allow_foreign_types(), function.abi());
    let declaration = function.declaration(&format_ident!("__linkage_symbol"));
    let (section, keep) = (
        request.section_attribute(),
        functions::keep(request, &quote!(#default_name)),
    );

    Identity::of(name).per_build(krate, &|id| {
        let symbol = Symbol::new(request, name, id);
        let published = symbol.publish(request, "WeakFunction", visibility, name, id, &function.pointer());
        let pointer = companion::element(krate, name, id);
        let Symbol { id, name: symbol, visibility: hidden, .. } = symbol;
        quote! {
            #attributes
            #[inline(always)]
            #visibility #(#qualifiers)* #keyword #name #generics (#(#names: #types),*) #output {
                #section #default
                const _: #pointer = #default_name;
                #keep
                #krate::__weak_function! {
                    #id #symbol #hidden #default_name __LINKAGE_WEAK [#pointer] [#lint] #abi { #declaration }
                }
                // SAFETY: the symbol is the default, or an override that was checked against it.
                unsafe { __LINKAGE_WEAK(#(#names),*) }
            }
            #published
        }
    })
}

pub fn expand_static(request: &Request, item: &Static, errors: &mut Errors) -> Option<TokenStream> {
    if let Some(word) = &item.mutability {
        errors.at(
            word,
            "only an immutable static can be `weak`; remove `mut`, and use an atomic or a lock",
        );
        return None;
    }
    let (krate, allow) = (&request.krate, item.attributes.allow_deprecated());
    Some(Identity::of(&item.name).per_build(krate, &|id| {
        let mut item = item.clone();
        let symbol = Symbol::new(request, &item.name, id);
        let published = symbol.publish(request, "WeakStatic", &item.visibility, &item.name, id, &item.ty);
        let expected = companion::element(krate, &item.name, id);
        let Symbol { id, name: symbol, visibility: hidden, .. } = symbol;
        let declaration = statics::declaration(&mut item, &symbol);
        let Static { attributes, name, ty, value, .. } = &item;
        let (used, section) = (request.used.as_ref().map(|_| quote!(#[used])), request.section_attribute());
        let keep = statics::keep(request, quote!(__LINKAGE_DEFAULT));
        quote! {
            #declaration
            const _: () = {
                #krate::__weak_static! { #id #symbol #hidden [#attributes #used #section] __LINKAGE_DEFAULT [#ty] { #value } }
                #allow
                const _: () = {
                    #krate::__private::check_storage(&raw const #name, &raw const __LINKAGE_DEFAULT);
                    #krate::__private::check_storage(&raw const #name, ::core::ptr::null::<#expected>());
                };
                #keep
            };
            #published
        }
    }))
}
