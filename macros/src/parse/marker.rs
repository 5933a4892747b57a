//! The attribute by which one of our attributes leaves word for another on the same item.
//!
//! A name does not show whose an attribute is: `entry` may be another crate's. So ours never read their
//! neighbours. One that sees a neighbour named like ours steps behind it, as a marker, and lets rustc expand
//! that first. The last of ours to run collects the markers, and so knows all that is asked of the item.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{Attribute, Meta};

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
            _ => Self::Moved,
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

/// The position of the last attribute that could be one of ours. All but `set` need parameters.
pub fn last_look_alike(attributes: &Attributes) -> Option<usize> {
    attributes.0.iter().rposition(|attribute| {
        let has_parameters = matches!(attribute.meta, Meta::List(_));
        Kind::from_name(&last_segment(attribute))
            .is_some_and(|kind| has_parameters || kind == Kind::Set)
    })
}
