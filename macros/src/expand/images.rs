//! What lies across the boundary of a Rust `dylib`.
//!
//! A set, a weak item and the order of fini functions each hold within one image. So a declaration defines a
//! hidden symbol, its home, and another crate that depends on sharing its image refers to that symbol. Across
//! a boundary the link then fails, with the symbol's name as the message.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::companion::declared;
use super::storage::Storage;
use super::{Context, ident, in_block};
use crate::identity::{Identity, compilation};
use crate::message::{DeclaredSet, DeclaredWeak};
use crate::target::{Announcement, plain};

pub const LINKAGE_IS_ELSEWHERE: &str =
    "on_this_target_init_and_fini_functions_must_be_in_the_dylib_that_holds_linkage";
pub const FINI_IS_ELSEWHERE: &str = "a_fini_function_cannot_run_after_one_in_another_dylib";

pub fn set_is_elsewhere(set: &DeclaredSet) -> String {
    format!(
        "an_entry_is_outside_the_dylib_of_its_set.{}.move_it_or_declare_the_set_per_image",
        plain(&set.label)
    )
}

pub fn default_is_elsewhere(weak: &DeclaredWeak) -> String {
    format!(
        "an_override_must_be_in_the_dylib_of_its_weak_default.{}",
        plain(&weak.label)
    )
}

/// Whether the crate being compiled has neither declared nor referred to the declaration `id` before.
pub fn is_first_mention(id: &str) -> bool {
    compilation::repeats(format!("mention:{id}")) == 0
}

fn home_symbol(id: Identity, message: &str) -> String {
    format!("linkage.{message}.{}", id.text())
}

/// The directives that define the home of the declaration `id`.
pub fn home(cx: &Context, id: Identity, message: &str) -> String {
    // The declaring crate is sure to be in its own image, so it never refers to the home.
    is_first_mention(&id.text());
    match cx.target.has_homes() {
        true => cx.target.format.home(&home_symbol(id, message)),
        false => String::new(),
    }
}

/// Fails the link unless this crate is in the image of the declaration `id`.
pub fn require_home(cx: &Context, id: Identity, message: &str) -> Option<TokenStream> {
    is_first_mention(&id.text()).then(|| refer_to_home(cx, id, message))?
}

fn refer_to_home(cx: &Context, id: Identity, message: &str) -> Option<TokenStream> {
    cx.target.has_homes().then(|| {
        // Unless it is hidden here too, a shared library would leave it for the loader to find.
        let symbol = home_symbol(id, message);
        let hidden = cx.plain_directives(&cx.target.format.hidden_reference(&symbol));
        let reference = cx.retain_address(&quote!(&raw const __LINKAGE_HOME), String::new());
        in_block(&quote! {
            unsafe extern "Rust" {
                #[link_name = #symbol]
                static __LINKAGE_HOME: ();
            }
            #hidden #reference
        })
    })
}

/// Goes with each entry of `set`, and leads to [`contribute`] for a crate's first.
pub fn first_entry(
    cx: &Context,
    set: &DeclaredSet,
    path: &dyn quote::ToTokens,
) -> Option<TokenStream> {
    let (private, id) = (&cx.private, set.id.text());
    cx.target
        .has_homes()
        .then(|| quote!(#private::first_entry! { #id [#path] }))
}

/// What a crate needs that adds to another crate's set at `path`.
pub fn contribute(cx: &Context, set: &DeclaredSet, path: &TokenStream) -> Option<TokenStream> {
    // On COFF only one crate can mark a section's edges, so only the set's own image can have entries.
    if !set.is_per_image || !cx.target.has_bounds_per_image() {
        return refer_to_home(cx, set.id, &set_is_elsewhere(set));
    }
    // The set's own announcement may be in another image.
    cx.target.visits_images.then(|| {
        let Storage {
            items,
            bounds,
            directives,
            ..
        } = Storage::new(cx, &set.place(), &declared(cx, path, "Stored"));
        let (krate, private, presence) = (&cx.krate, &cx.private, ident("__LINKAGE_PRESENCE"));
        let id = Identity::hash(&[&compilation::this_crate().text(), &set.id.text()]).text();
        let (lead, function) = announce(cx, &id, &presence, &directives, &TokenStream::new());
        in_block(&quote! {
            #items #lead
            static #presence: #private::Announcement = #private::Announcement {
                presence: #krate::format::Presence { descriptor: #path.__elements().__descriptor(), bounds: #bounds },
                directives: #function,
            };
        })
    })
}

/// Items that give `directives` with their `operands`, and make the image's headers lead to the static `presence`.
/// That starts with an `Announcement`, whose `directives` are the second result.
pub fn announce(
    cx: &Context,
    id: &str,
    presence: &Ident,
    directives: &str,
    operands: &TokenStream,
) -> (TokenStream, TokenStream) {
    let private = &cx.private;
    let items = match cx.target.format.announcement(id) {
        _ if cx.target.is_portable => cx.plain_directives(directives),
        Announcement::Note(note) if cx.target.has_assembler => {
            let template = format!("{directives}{note}");
            let function = quote! {
                #[unsafe(naked)]
                extern "C" fn __linkage_announce() { ::core::arch::naked_asm!(#template, presence = sym #presence, #operands) }
            };
            return (
                function,
                quote!(::core::option::Option::Some(__linkage_announce)),
            );
        }
        Announcement::Pointer(section) => {
            let (directives, keep) = (
                cx.plain_directives(directives),
                cx.keep(&quote!(&raw const __LINKAGE_LISTED)),
            );
            quote! {
                #[used]
                #[unsafe(link_section = #section)]
                static __LINKAGE_LISTED: #private::Address = #private::Address(&raw const #presence as _);
                #directives #keep
            }
        }
        _ => cx.plain_directives(directives),
    };
    (items, quote!(::core::option::Option::None))
}
