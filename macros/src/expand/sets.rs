//! Declaring a set.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;

use super::companion::{Companion, declared};
use super::storage::Storage;
use super::{Context, describe, entry, ident, images, near, ours, types, unloaded};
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
    let (id, has_records) = (set.id.text(), set.kind != SetKind::Set);
    let mut storage = Storage::marked(cx, &set.place(), &stored, &id, has_records);
    let mut items = storage.items.clone();
    storage.directives += &images::home(cx, set.id, &images::set_is_elsewhere(set));
    if !cx.target.is_portable {
        // The first claim names the set. The second catches two names with one hash.
        let name = plain(&set.label);
        for claim in [
            format!("linkage.two_crates_that_look_alike_declare_the_set.{name}.{id}"),
            format!("linkage.two_sets_have_the_hash.{id}"),
        ] {
            match cx.target.has_assembler {
                true => storage.directives += &cx.target.format.claim_against_twin(&claim),
                false => items.extend(cx.claim(&claim)),
            }
        }
    }

    // Naming the set keeps the dead-code lint off one that only C or a tool reads.
    let (name, descriptor, bounds) = (
        ours(&item.name),
        descriptor(cx, item, shape),
        &storage.bounds,
    );
    // SAFETY: only the set's macro adds to the storage, and it checks each entry's type.
    let elements = if cx.target.runs_from_flash {
        items.extend(unloaded::table(
            cx,
            set.id,
            &descriptor,
            &quote!([0; 8]),
            Some(&storage),
        ));
        items.extend(quote!(const _: *const () = &raw const #name as _;));
        if !has_records {
            items.extend(quote!(#krate::__entries_stay_in_flash_so_put_mutable_parts_behind_a_reference_or_use_an_ordered_set!(#stored);));
        }
        let storage = storage.value(cx);
        quote!(unsafe { #krate::Set::<#stored>::__new(#storage, ::core::ptr::null()) })
    } else {
        let own = ident("__LINKAGE_DECLARATION");
        let (lead, function) =
            images::announce(cx, &id, &own, &storage.directives, &storage.operands);
        items.extend(quote! {
            #lead
            #[used]
            static #own: #private::Declaration = {
                let _ = &raw const #name;
                #private::declaration(&raw const #own, #descriptor, #bounds, #function)
            };
        });
        match &storage.registry {
            Some(registry) => {
                quote!(unsafe { #krate::Set::<#stored>::__new(#registry, #own.descriptor()) })
            }
            None => quote!(unsafe { #own.set::<#stored>() }),
        }
    };
    let ty = &item.ty;
    // SAFETY: the state is this set's own.
    let with_state = |kind: TokenStream| {
        quote! {
            static __LINKAGE_STATE: #private::OrderedState = #private::OrderedState::new();
            unsafe { #krate::#kind::__new(#elements, &__LINKAGE_STATE) }
        }
    };
    let value = match set.kind {
        SetKind::Set if shape.element.is_none() => quote!(#private::aliased::<#ty>(#elements)),
        SetKind::Set => elements,
        SetKind::OrderedSet => with_state(quote!(OrderedSet)),
        SetKind::Map => with_state(quote!(Map)),
    };
    quote!({ #items #value })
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

/// The set's descriptor, without its address and bounds.
fn descriptor(cx: &Context, item: &Static, shape: &Shape) -> TokenStream {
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
    let arguments = quote!(0 as *mut #declared, #krate::format::Kind::#kind, #texts, #description);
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
