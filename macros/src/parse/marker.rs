//! The attribute by which one of our attributes leaves word for another on the same item.
//!
//! A path does not prove whose an attribute is. So ours never read a neighbour's parameters. One that sees a
//! neighbour that looks like ours steps behind it, as a marker, and lets rustc expand that first. The last of
//! ours to run collects the markers, and so knows all that is asked of the item.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Attribute;

use super::{Applied, Attributes, Kind};
use crate::message::Reader;

const NAME: &str = "__linkage_0_1";

/// The `impl` block around a method.
pub struct Owner {
    pub ty: TokenStream,
    /// The trait, or nothing.
    pub implemented: TokenStream,
    /// A type or const parameter of the block, or nothing.
    pub generic: TokenStream,
}

pub enum Marker {
    Deferred(Applied),
    Method(Owner),
    /// The item has been moved behind a symbol, so what is done to it now would miss that symbol.
    Moved,
    /// The function has been aligned or registered where it stands, and a handler would be moved from there.
    Pinned,
    /// The function is weak, so the macro of its name could not also answer `after`.
    Weak,
}

impl Marker {
    pub fn parse(word: TokenStream) -> Option<Self> {
        let mut word = Reader::new(word);
        Some(match &*word.word()? {
            "deferred" => Self::Deferred(Applied::read(&mut word)?),
            "method" => Self::Method(Owner {
                ty: word.contents()?,
                implemented: word.contents()?,
                generic: word.contents()?,
            }),
            "pinned" => Self::Pinned,
            "weak" => Self::Weak,
            "moved" => Self::Moved,
            _ => return None,
        })
    }

    pub fn attribute(&self, krate: &TokenStream) -> TokenStream {
        let word = match self {
            Self::Deferred(applied) => quote!(deferred #applied),
            Self::Method(Owner {
                ty,
                implemented,
                generic,
            }) => quote!(method [#ty] [#implemented] [#generic]),
            Self::Moved => quote!(moved),
            Self::Pinned => quote!(pinned),
            Self::Weak => quote!(weak),
        };
        let name = Ident::new(NAME, Span::call_site());
        quote!(#[#krate::__private::#name(#word)])
    }
}

fn last_segment(attribute: &Attribute) -> String {
    let last = attribute.path().segments.last();
    last.map(|segment| super::label(&segment.ident))
        .unwrap_or_default()
}

/// Takes the markers off an item.
pub fn take(attributes: &mut Attributes) -> Vec<Marker> {
    let mut markers = Vec::new();
    for marker in attributes
        .remove_if(&|attribute| last_segment(attribute) == NAME)
        .0
    {
        markers.extend(Marker::parse(Attributes::arguments(&marker)));
    }
    markers
}

/// The position of the last attribute that is very likely ours. `krate` is the path of `linkage`.
///
/// Another crate's macro may drop the attributes of its item, and our marker with them. So one that is only
/// named like ours is left to run after us.
pub fn last_look_alike(attributes: &Attributes, krate: &dyn Fn() -> TokenStream) -> Option<usize> {
    attributes.0.iter().rposition(|attribute| {
        let Some(kind) = Kind::from_name(&last_segment(attribute)) else {
            return false;
        };
        let has = |word| super::mention(&Attributes::arguments(attribute), word).is_some();
        match attribute.path().segments.iter().nth_back(1) {
            Some(module) => {
                let own = krate().into_iter().last().to_token_stream().to_string();
                module.ident == "linkage" || module.ident == own
            }
            // One function has one macro for `after` to call, so imported ones must be expanded together too.
            None => matches!(kind, Kind::Init | Kind::Fini) && has("unsafe"),
        }
    })
}
