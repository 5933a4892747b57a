//! Declaring a set.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;

use super::companion::{Companion, declared};
use super::storage::Storage;
use super::{Context, describe, entry, ident, images, near, ours, types};
use crate::identity::Identity;
use crate::identity::compilation::{self, cargo};
use crate::message::{DeclaredSet, Facts, SetKind};
use crate::parse::requests::Declaration;
use crate::parse::set::Shape;
use crate::parse::{Static, label};
use crate::target::{Place, plain};

impl DeclaredSet {
    pub(super) fn place(&self) -> Place {
        self.section
            .clone()
            .map_or_else(|| Place::Hashed(self.id.text()), Place::Named)
    }
}

/// The set's static, with its macro and its type.
pub fn declare(cx: &Context, item: &Static, declaration: &Declaration) -> TokenStream {
    let Some(shape) = Shape::parse(&item.ty) else {
        return TokenStream::new();
    };
    let id = Identity::new("set", &item.name);
    let set = DeclaredSet {
        kind: shape.kind,
        id,
        label: label(&item.name),
        section: declaration.section.as_ref().map(syn::LitStr::value),
        is_per_image: declaration.is_per_image,
    };
    let companion = Companion {
        visibility: &item.visibility,
        name: &item.name,
        id,
    };
    let definition = Static {
        mutability: None,
        value: Some(initialiser(cx, item, &shape, &set)),
        ..item.clone()
    };
    let (allowances, ty) = (
        item.attributes.allowances(),
        companion.define_type(cx, &item.ty),
    );
    let arms = entry::arms(cx, &set);
    let companion = companion.define(
        cx,
        &Facts {
            set: Some(set),
            ..Facts::default()
        },
        &arms,
    );
    quote!(#definition #companion #allowances #ty)
}

fn initialiser(cx: &Context, item: &Static, shape: &Shape, set: &DeclaredSet) -> TokenStream {
    let (krate, private) = (&cx.krate, &cx.private);
    let stored = part(cx, item, shape, "Stored");
    let Storage {
        mut items,
        bounds,
        registry,
        mut directives,
    } = Storage::new(cx, &set.place(), &stored);
    directives += &images::home(cx, set.id, &images::set_is_elsewhere(set));
    if !cx.target.is_portable {
        // The first claim names the set. The second catches two names with one hash.
        let (id, name) = (set.id.text(), plain(&set.label));
        for claim in [
            format!("linkage.two_crates_that_look_alike_declare_the_set.{name}.{id}"),
            format!("linkage.two_sets_have_the_hash.{id}"),
        ] {
            match cx.target.has_assembler {
                true => directives += &cx.target.format.claim(&claim),
                false => items.extend(cx.claim(&claim)),
            }
        }
    }
    let own = quote!(__LINKAGE_DESCRIPTOR);
    items.extend(match cx.target.is_portable {
        true => cx.plain_directives(&directives),
        false => images::announce(
            cx,
            &quote!(descriptor: &raw const #own, bounds: #own.bounds),
            &directives,
        ),
    });
    if cx.target.runs_from_flash && set.kind == SetKind::Set {
        items.extend(quote!(#krate::__entries_stay_in_flash_so_put_mutable_parts_behind_a_reference_or_use_an_ordered_set!(#stored);));
    }

    let storage = registry.unwrap_or_else(|| quote!(#private::Storage::section(#own.bounds)));
    // SAFETY: only the set's macro adds to the storage, and it checks each entry's type.
    let elements = quote!(unsafe { #krate::Set::<#stored>::__new(#storage, &raw const #own) });
    let (kind, ty) = (ident(set.kind.name()), &item.ty);
    let value = match set.kind {
        SetKind::Set if shape.element.is_none() => quote!(#private::aliased::<#ty>(#elements)),
        SetKind::Set => elements,
        _ => quote! {
            static __LINKAGE_STATE: #private::IndexState = #private::IndexState::new();
            #krate::#kind::__new(#elements, &__LINKAGE_STATE)
        },
    };
    let descriptor = descriptor(cx, item, shape, &own, &bounds);
    // Naming the set keeps the dead-code lint off one that only C or a tool reads.
    let name = ours(&item.name);
    quote!({
        #items
        #[used]
        static #own: #krate::format::Descriptor = { let _ = &raw const #name; #descriptor };
        #value
    })
}

/// The set's `Element` or `Stored` type. Where one more copy of the user's type is sure to be the same type,
/// that compiles faster than asking the declaration.
fn part(cx: &Context, item: &Static, shape: &Shape, part: &str) -> TokenStream {
    match shape.element {
        Some(element) if shape.kind == SetKind::Set && !types::may_hold_macro(element) => {
            element.to_token_stream()
        }
        _ => declared(cx, &ours(&item.name), part),
    }
}

/// The texts of the descriptor of `name`, whose element type is written `spelling`.
pub fn texts(name: &str, spelling: String) -> TokenStream {
    let path = format!("::{name}");
    let texts = [
        cargo("CARGO_PKG_NAME"),
        cargo("CARGO_PKG_VERSION"),
        compilation::compiler(),
        spelling,
    ];
    quote!([::core::concat!(::core::module_path!(), #path), #(#texts),*])
}

/// The value of the descriptor `own`.
fn descriptor(
    cx: &Context,
    item: &Static,
    shape: &Shape,
    own: &TokenStream,
    bounds: &TokenStream,
) -> TokenStream {
    let (krate, alias) = (&cx.krate, ours(&item.name));
    let declared = part(cx, item, shape, "Element");
    let behind_alias = syn::Type::Verbatim(declared.clone());
    let (element, spelling) = match shape.element {
        Some(element) => (element, types::spelling(element)),
        None => (&behind_alias, types::spelling(&item.ty) + "::Element"),
    };
    let texts = texts(&label(&item.name), spelling);
    let (kind, description) = (
        ident(shape.kind.name()),
        describe::if_described(krate, element),
    );
    // The element and the key are checked as they are spelt, since an alias could be called `Set` or `Map`.
    let arguments = quote! {
        0 as *mut #declared,
        &raw const #own,
        #krate::format::Kind::#kind,
        #texts,
        #description,
        #bounds,
    };
    let at_element = near(shape.element.unwrap_or(&item.ty).span());
    let descriptor = cx.call_at(
        at_element,
        "descriptor",
        &element.to_token_stream(),
        &arguments,
    );
    let key = match shape.key {
        _ if shape.kind == SetKind::Set => return descriptor,
        Some(key) => key.to_token_stream(),
        None => quote!(::core::primitive::i32),
    };
    cx.call_at(
        Span::call_site(),
        "with_records",
        &quote!(#alias, #key),
        &descriptor,
    )
}
