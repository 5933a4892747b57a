//! Placing a static.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use super::{Request, sections, weak};
use crate::errors::Errors;
use crate::identity::{self, Identity};
use crate::syntax::{Static, types};

pub fn expand(request: &Request, item: &mut Static, errors: &mut Errors) -> Option<TokenStream> {
    let is_entry = item.attributes.find(&["entry"]).is_some();
    if let Some(word) = request
        .word("section")
        .or(request.moves())
        .filter(|_| is_entry)
    {
        errors.at(word, crate::entry::PLACED);
        return None;
    }
    if let Some(word) = request
        .moves()
        .filter(|_| item.attributes.find(&["overrides"]).is_some())
    {
        errors.at(word, "an override takes the place of the default, so it cannot be `weak` or have its own `align`");
        return None;
    }
    let checks = sections::checks(request, Some(item));
    let limit = request.alignment_limit();
    let placed = if request.weak.is_some() {
        weak::expand_static(request, item, errors)?
    } else if request.align.is_some() {
        aligned(request, item)
    } else {
        // An entry is kept by its set.
        let used = request
            .used
            .as_ref()
            .filter(|_| !is_entry && item.attributes.find(&["used"]).is_none())
            .map(|_| quote!(#[used]));
        let (section, export) = (request.section_attribute(), request.export_attribute());
        let (name, allow) = (&item.name, item.attributes.allow_deprecated());
        let (keep, visibility) = (
            keep(request, quote!(#name)),
            request.visibility_directives(None, name),
        );
        quote! {
            #used #section #export #item
            #allow
            const _: () = { #keep #visibility };
        }
    };
    Some(quote!(#placed #checks #limit))
}

/// What `used` needs besides rustc's attribute.
pub fn keep(request: &Request, name: TokenStream) -> Option<TokenStream> {
    let krate = &request.krate;
    request.used.as_ref().map(|_| {
        let site = identity::site();
        quote! {
            #krate::__keep! { &raw const #name }
            #krate::__anchor! { #site }
        }
    })
}

/// Declares the static that users see, as another name for the symbol `symbol`.
pub fn declaration(item: &mut Static, symbol: &str) -> TokenStream {
    let attributes = item.attributes.remove_public();
    let Static {
        visibility,
        keyword,
        mutability,
        name,
        ..
    } = &*item;
    let ty = types::with_explicit_lifetimes(&item.ty);
    let safety = mutability.is_none().then(|| quote!(safe));
    quote! {
        unsafe extern "Rust" {
            #attributes
            #[link_name = #symbol]
            #visibility #safety #keyword #mutability #name: #ty;
        }
    }
}

/// Only a type can raise a static's alignment. So the value is stored in a wrapper, and the user's name,
/// with the user's type, is declared at the same address.
fn aligned(request: &Request, item: &Static) -> TokenStream {
    let Request { krate, align, .. } = request;
    let allow = item.attributes.allow_deprecated();
    Identity::of(&item.name).per_build(krate, &|id| {
        let mut item = item.clone();
        let symbol = match &request.name {
            Some(name) => name.value(),
            None => format!("linkage_{}_{}", id.text(), item.name.unraw()),
        };
        let declaration = declaration(&mut item, &symbol);
        let Static { attributes, mutability, name, ty, value, .. } = &item;
        let used = request.used.as_ref().map(|_| quote!(#[used]));
        let (section, export) = (request.section_attribute(), request.export_attribute());
        let mut storage = quote! {
            #attributes #used #section #export
            static #mutability __LINKAGE_STORAGE: __LinkageAligned<#ty> = __LinkageAligned { value: #value };
        };
        if request.name.is_none() {
            storage = quote!(#krate::__reachable_as! { #symbol, __LINKAGE_STORAGE, #storage });
        }
        let keep = keep(request, quote!(__LINKAGE_STORAGE));
        let visibility = request.visibility_directives(None, quote!(__LINKAGE_STORAGE));
        quote! {
            #declaration
            const _: () = {
                #[repr(C, align(#align))]
                struct __LinkageAligned<T> { value: T }
                const fn __linkage_unwrap<T>(storage: *const __LinkageAligned<T>) -> *const T { storage.cast() }
                #allow
                const _: () = #krate::__private::check_storage(&raw const #name, __linkage_unwrap(&raw const __LINKAGE_STORAGE));
                #storage #keep #visibility
            };
        }
    })
}
