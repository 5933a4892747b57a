//! What every record has: its share of the indexes, and where it was written.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::{Context, ident, unloaded};
use crate::identity::Site;

/// The name of a record, for a word that no other entry in its scope has. Giving each record a block of its own
/// instead would slow the build by a tenth.
pub fn name(unique: &str) -> Ident {
    ident(&format!("__LINKAGE_RECORD_{unique}"))
}

/// A record's share of the indexes. One in flash refers to it.
pub fn slots(cx: &Context) -> TokenStream {
    let private = &cx.private;
    match cx.target.runs_from_flash {
        true => {
            quote!({ static __LINKAGE_SLOTS: #private::Slots = #private::Slots::UNBUILT; &__LINKAGE_SLOTS })
        }
        false => quote!(#private::Slots::UNBUILT),
    }
}

/// The last arguments of a function that makes a record: its slots, line, column, ordinal and text.
pub fn last_arguments(cx: &Context, site: &Site) -> TokenStream {
    let (slots, ordinal) = (slots(cx), site.ordinal);
    let text = match cx.target.runs_from_flash {
        true => text_in_flash(site),
        false => text(site),
    };
    quote!(#slots, ::core::line!(), ::core::column!(), #ordinal, #text)
}

/// On bare metal, the note that tells tools where the static `record` was written.
pub fn note(cx: &Context, site: &Site, record: &dyn ToTokens) -> Option<TokenStream> {
    cx.target
        .runs_from_flash
        .then(|| unloaded::origin(cx, site, record, &text(site)))
}

/// The text of an `Origin`.
fn text(site: &Site) -> TokenStream {
    let middle = format!("\0{}\0{}\0", site.label, site.package);
    quote!(::core::concat!(::core::module_path!(), #middle, ::core::file!()))
}

/// Only what the order needs.
fn text_in_flash(site: &Site) -> TokenStream {
    let (package, name) = (format!("\0{}\0", site.package), format!("{}\0", site.label));
    let name = match site.position {
        // Within a macro call, these give the position of that call, which other entries may share.
        Some((line, column)) => {
            quote!(match (::core::line!(), ::core::column!()) { (#line, #column) => "\0", _ => #name })
        }
        None => quote!(#name),
    };
    quote!([::core::concat!(::core::module_path!(), #package), #name])
}
