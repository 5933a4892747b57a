//! Declaring a set.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;

use super::companion::{Companion, declared};
use super::storage::Storage;
use super::{Context, describe, entry, ident, in_block, near, ours, types};
use crate::identity::Identity;
use crate::identity::compilation::{self, cargo};
use crate::message::{DeclaredSet, Facts, SetKind};
use crate::parse::set::Shape;
use crate::parse::{Static, label};
use crate::target::{Announcement, Place, plain};

impl DeclaredSet {
    pub(super) fn place(&self) -> Place {
        self.section
            .clone()
            .map_or_else(|| Place::Hashed(self.id.text()), Place::Named)
    }
}

/// The set's static, with its macro and its type. `section` is one that it shares with C.
pub fn declare(cx: &Context, item: &Static, section: Option<String>) -> TokenStream {
    let Some(shape) = Shape::parse(&item.ty) else {
        return TokenStream::new();
    };
    let id = Identity::new("set", &item.name);
    let set = DeclaredSet {
        kind: shape.kind,
        id,
        label: label(&item.name),
        section,
    };
    is_first_mention(&set);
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
        false => announce(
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
    quote!({ #items #[used] static #own: #krate::format::Descriptor = #descriptor; #value })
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
    let path = format!("::{}", label(&item.name));
    let texts = [
        cargo("CARGO_PKG_NAME"),
        cargo("CARGO_PKG_VERSION"),
        compilation::compiler(),
        spelling,
    ];
    let (kind, description) = (
        ident(shape.kind.name()),
        describe::if_described(krate, element),
    );
    // The element and the key are checked as they are spelt, since an alias could be called `Set` or `Map`.
    let arguments = quote! {
        0 as *mut #declared,
        &raw const #own,
        #krate::format::Kind::#kind,
        [::core::concat!(::core::module_path!(), #path), #(#texts),*],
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

/// Gives `directives`, and makes the image's headers lead to a presence record of `fields`. The record is a
/// private static, since a note cannot hold the distance to a symbol that a Rust `dylib` exports.
fn announce(cx: &Context, fields: &TokenStream, directives: &str) -> TokenStream {
    let (krate, private) = (&cx.krate, &cx.private);
    let (lead, function) = match cx.target.format.announcement() {
        Announcement::Note(note) if cx.target.has_assembler => {
            let template = format!("{directives}{note}");
            let function = quote! {
                #[unsafe(naked)]
                extern "C" fn __linkage_announce() { ::core::arch::naked_asm!(#template, sym __LINKAGE_PRESENCE) }
            };
            (function, quote!(Some(__linkage_announce)))
        }
        Announcement::Pointer(section) => {
            let (directives, keep) = (
                cx.plain_directives(directives),
                cx.keep(&quote!(&raw const __LINKAGE_LISTED)),
            );
            let pointer = quote! {
                #[used]
                #[unsafe(link_section = #section)]
                static __LINKAGE_LISTED: &#private::Announcement = &__LINKAGE_PRESENCE;
                #directives #keep
            };
            (pointer, quote!(None))
        }
        _ => return cx.plain_directives(directives),
    };
    quote! {
        #lead
        static __LINKAGE_PRESENCE: #private::Announcement = #private::Announcement {
            presence: #krate::format::Presence { #fields },
            directives: ::core::option::Option::#function,
        };
    }
}

/// Whether the crate being compiled has neither declared nor added to this set before.
fn is_first_mention(set: &DeclaredSet) -> bool {
    cfg!(feature = "images") && compilation::repeats(format!("mention:{}", set.id.0)) == 0
}

/// Announces the entries that a crate adds to the set at `path`. If the set's crate is in a Rust `dylib`,
/// its own announcement is in another image. Markers cannot be repeated, so on COFF this is left out.
pub fn contribute(cx: &Context, set: &DeclaredSet, path: &TokenStream) -> TokenStream {
    if !cx.target.has_bounds_per_image() || !is_first_mention(set) {
        return TokenStream::new();
    }
    let Storage {
        items,
        bounds,
        directives,
        ..
    } = Storage::new(cx, &set.place(), &declared(cx, path, "Stored"));
    let fields = quote!(descriptor: #path.__elements().__descriptor(), bounds: #bounds);
    let announcement = announce(cx, &fields, &directives);
    in_block(&quote!(#items #announcement))
}
