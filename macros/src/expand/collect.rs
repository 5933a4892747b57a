//! Registries that are named by a type. `src/collect` reads what this writes.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;

use super::entry::Element;
use super::storage::{Storage, marker};
use super::{Context, describe, ident, images, in_block, near, record, sets, types, unloaded};
use crate::identity::{Identity, Site};
use crate::parse::collect::{Collection, Submission};
use crate::target::{Place, plain};

/// Gives a type its registry.
pub fn declare(cx: &Context, collection: &Collection) -> TokenStream {
    let (krate, private, ty) = (&cx.krate, &cx.private, &collection.ty);
    let spelling = types::spelling(ty);
    let name = last_segment(&spelling);
    let id = Identity::of_text("registry", name, ty.span());
    // Zero marks the table's own descriptor.
    let number = Identity(id.0 | 1).number();
    // The type is written once, as a macro in it could expand differently each time.
    let alias = Ident::new("__LinkageCollected", near(ty.span()));
    let (kind, key, flavour) = match &collection.key {
        Some(key) => {
            let at = near(key.span());
            let by_key = quote::quote_spanned! {at=>
                type Key = <fn(&'static ()) -> #key as #private::Elided>::Static;
            };
            (
                ident("Map"),
                quote!(<#alias as #krate::CollectByKey>::Key),
                quote!(#krate::CollectByKey for #alias { #by_key }),
            )
        }
        None => (
            ident("OrderedSet"),
            quote!(::core::primitive::i32),
            quote!(#private::CollectInOrder for #alias {}),
        ),
    };
    let texts = sets::texts(name, spelling.clone());
    let description = describe::if_described(krate, &syn::Type::Verbatim(alias.to_token_stream()));
    let claim = cx.claim_against_twin(&format!(
        "linkage.two_crates_that_look_alike_collect.{}.{}",
        plain(name),
        id.text()
    ));
    let descriptor = quote!(#private::registry_descriptor::<#alias, #key>(#krate::format::Kind::#kind, #texts, #description));
    let own = ident("__LINKAGE_REGISTRATION");
    let (state, items) = if cx.target.runs_from_flash {
        let tag = quote!(<#alias as #krate::Collect>::__REGISTRY.tag.to_ne_bytes());
        let note = unloaded::table(cx, id, &quote!(#descriptor.descriptor), &tag, None);
        (
            quote!(#own),
            quote!(static #own: #private::RegistryState = #private::RegistryState::new(); #note),
        )
    } else {
        let retain = cx.retain(&own, String::new());
        let value = quote!(#private::registration(&raw const #own, #descriptor));
        (
            quote!(#own.state),
            quote!(#[used] static #own: #private::Registration = #value; #retain),
        )
    };
    // A registry must be open before it is read, and may have no entry.
    let open = cx.target.is_portable.then(|| once_per_crate(cx));
    // SAFETY: the identity is claimed, the state is this type's own, and it gets one of the two flavours.
    in_block(&quote! {
        type #alias = #ty;
        unsafe impl #krate::Collect for #alias {
            const __REGISTRY: #private::TypeRegistry = #private::TypeRegistry { tag: #number, state: &raw const #state };
        }
        unsafe impl #flavour
        #items #claim #open
    })
}

/// A type's spelling without the modules before its name.
fn last_segment(spelling: &str) -> &str {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_:#$".contains(letter);
    let end = spelling.find(|letter| !is_in_path(letter));
    let path = &spelling[..end.unwrap_or(spelling.len())];
    let modules = path.trim_end_matches(':').rfind("::");
    &spelling[modules.map_or(0, |colons| colons + 2)..]
}

/// Adds a value to the registry of its type.
pub fn submit(cx: &Context, submission: &Submission) -> TokenStream {
    let (private, value, site) = (
        &cx.private,
        &submission.value,
        Site::unnamed(submission.start),
    );
    let at = near(submission.value_span());
    let (function, position) = match &submission.position {
        Some(key) if key.word == "key" => ("by_key", key.value.clone()),
        Some(order) => ("in_order", order.value.clone()),
        None => ("in_order", quote!(0)),
    };
    let (ty, rest) = (
        Ident::new("__linkage_type", Span::mixed_site().located_at(at)),
        record::last_arguments(cx, &site),
    );
    let rest = cx.call_at(at, function, &quote!(_), &quote!(#ty, #position, #rest));
    let unique = site.unique_word(submission.start);
    let own = record::name(unique.as_deref().unwrap_or_default());
    let (note, table) = (record::note(cx, &site, &own), once_per_crate(cx));
    let element = Element {
        set: &quote!(#private::submitted::SHARED),
        anchor: &cx.anchor(&site),
        head: &quote!(#[doc(hidden)]),
        name: &own,
        ty: &quote!(#private::Submission),
        checks: &quote!(#note #table let #ty = [];),
        value: &quote!(#private::Submission { value: &#private::Typed { value: { #value }, ty: #ty } as *const _ as *const (), ..#rest }),
    };
    let record = element.define(cx, &Place::Submitted);
    match unique {
        Some(_) => record,
        None => in_block(&record),
    }
}

/// What makes this crate's records part of a table, and leads tools to that.
fn once_per_crate(cx: &Context) -> Option<TokenStream> {
    images::is_first_mention("submitted").then_some(())?;
    let private = &cx.private;
    let submitted = quote!(#private::submitted);
    let join = |members: TokenStream| {
        cx.early(&quote! {
            static __LINKAGE_TABLE: #submitted::Table = #submitted::Table::new();
            __LINKAGE_TABLE.join(#members)
        })
    };
    let items = if cx.target.runs_from_flash {
        let krate = &cx.krate;
        let descriptor = quote!(#submitted::descriptor(::core::ptr::null(), #krate::format::Bounds::NONE).descriptor);
        unloaded::shared_table(
            cx,
            &Place::Submitted,
            &quote!(#submitted::Member),
            &descriptor,
        )
    } else if cx.target.has_bounds_per_image() {
        let (table, descriptor, join) =
            (table(cx), descriptor(cx), join(quote!(SHARED.as_slice())));
        quote!(#table #[used] #descriptor #join)
    } else if let Some(sections) = cx.target.outer_markers(&Place::Submitted) {
        let member = quote!(#submitted::Member);
        let [first, last] =
            sections.map(|section| marker(cx, &section, &quote!(#private::Marker<#member>)));
        // SAFETY: the linker sorts the markers around the records.
        join(
            quote!({ #submitted::keep_descriptor(); unsafe { #submitted::between(#first, #last) } }),
        )
    } else {
        let mut items =
            cx.retain_address(&quote!(&raw const #submitted::DESCRIPTOR), String::new());
        if cx.target.is_portable {
            items.extend(cx.early(&quote!(#private::open(&#submitted::SHARED))));
        }
        items
    };
    Some(in_block(&items))
}

/// The table of the image that holds `linkage`, for `src/collect/table.rs`.
pub fn home_table(cx: &Context) -> TokenStream {
    let (table, descriptor) = (table(cx), descriptor(cx));
    let descriptor = (!cx.target.has_bounds_per_image() && !cx.target.runs_from_flash)
        .then(|| quote!(#[doc(hidden)] pub #descriptor));
    quote!(#[doc(hidden)] pub #table #descriptor)
}

/// Defines `SHARED`, the records of the image that holds the current crate.
fn table(cx: &Context) -> TokenStream {
    let (krate, private) = (&cx.krate, &cx.private);
    let member = quote!(#private::submitted::Member);
    let storage = Storage::of_table(cx, &Place::Submitted, &member);
    let (definitions, storage) = (storage.definitions(cx), storage.value(cx));
    // SAFETY: only `submit` adds to the storage.
    quote! {
        static SHARED: #krate::Set<#member> = {
            #definitions
            unsafe { #krate::Set::__new(#storage, ::core::ptr::null()) }
        };
    }
}

/// Defines the `DESCRIPTOR` of `SHARED`.
fn descriptor(cx: &Context) -> TokenStream {
    let (krate, private) = (&cx.krate, &cx.private);
    quote! {
        static DESCRIPTOR: #krate::format::RegistryDescriptor =
            #private::submitted::descriptor(&raw const DESCRIPTOR, SHARED.__bounds());
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_registry_is_called_after_its_type() {
        let names = [
            "Flag",
            "crate::a::Flag",
            "a::Pair<b::C>",
            "a::Pair::<u8>",
            "&'static a::B",
        ];
        assert_eq!(
            names.map(super::last_segment),
            ["Flag", "Flag", "Pair<b::C>", "Pair::<u8>", "&'static a::B"]
        );
    }
}
