//! Adding to a set: the request that an entry makes, and the answer of the set's macro.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::Path;

use super::companion::{ask, declared};
use super::{Context, ident, images, in_block, plain_static, record, types};
use crate::identity::Site;
use crate::message::{DeclaredSet, SetKind};
use crate::parse::collect::Submission;
use crate::parse::reference::{Purpose, Subject, Undefined, literal_key};
use crate::parse::requests::{Entry, Worded};
use crate::parse::{Static, label};
use crate::target::Place;

fn request(entry: &Entry, site: Site, subject: Subject) -> TokenStream {
    ask(
        &entry.set,
        Purpose::Entry {
            position: entry.position.clone(),
            site,
            subject,
        },
    )
}

/// Only the set knows where the static goes, so its macro defines it.
pub fn of_static(entry: &Entry, item: &Static) -> TokenStream {
    request(
        entry,
        Site::named(label(&item.name)).at(entry.written_at),
        undefined(item),
    )
}

/// The request needs a block of its own.
pub fn of_function(entry: &Entry, name: &Ident) -> TokenStream {
    request(
        entry,
        Site::named(label(name)).at(entry.written_at),
        Subject::Value(name.to_token_stream()),
    )
}

pub fn submit(set: Path, submission: Submission) -> TokenStream {
    let Submission {
        value,
        position,
        start,
        ..
    } = submission;
    let entry = Entry {
        set,
        position,
        written_at: None,
    };
    in_block(&request(
        &entry,
        Site::unnamed(start),
        Subject::Value(value),
    ))
}

/// `item`, for a declaration's macro to define.
pub fn undefined(item: &Static) -> Subject {
    let mut head = item.attributes.to_token_stream();
    item.visibility.to_tokens(&mut head);
    // Checking the static itself, and not only a copy of its type, slows a large set's build by a tenth.
    let is_in_doubt = item.attributes.may_hold_macro() || types::may_hold_macro(&item.ty);
    Subject::Static(Box::new(Undefined {
        head,
        name: item.name.clone(),
        ty: item.ty.to_token_stream(),
        doubt: is_in_doubt.then_some(&item.name).into_token_stream(),
        lints: item.attributes.lints(),
        value: item.value.clone().unwrap_or_default(),
    }))
}

/// A static that lies in a set's section: an entry of a plain set, or a record.
pub struct Element<'a> {
    /// The set's static.
    pub set: &'a dyn ToTokens,
    /// What [`Context::anchor`] gave for it.
    pub anchor: &'a dyn ToTokens,
    /// Its attributes and visibility.
    pub head: &'a dyn ToTokens,
    pub name: &'a dyn ToTokens,
    pub ty: &'a dyn ToTokens,
    /// Statements that fail the build if it does not suit its set.
    pub checks: &'a dyn ToTokens,
    pub value: &'a dyn ToTokens,
}

impl Element<'_> {
    pub fn define(&self, cx: &Context, place: &Place) -> TokenStream {
        let Self {
            set,
            anchor,
            head,
            name,
            ty,
            checks,
            value,
        } = self;
        let private = &cx.private;
        if cx.target.gathers_by_constructor(place) {
            let register = cx.early(&quote!(#private::Entry::__register(&#name)));
            return quote! {
                #head static #name: #private::Entry<#ty> = {
                    #register #anchor #checks
                    #private::Entry {
                        __linkage_value: #value,
                        __linkage_set: #set.__elements(),
                        __linkage_link: #private::Link::new(),
                    }
                };
            };
        }
        let layout = cx.target.format.layout(place);
        let (section, directives) = (
            layout.entries,
            cx.plain_directives(&layout.entry_directives),
        );
        let tally = layout.tally.map(|[_, section, _]| {
            quote!(#[used] #[unsafe(link_section = #section)] static __LINKAGE_TALLY: ::core::primitive::u8 = 1;)
        });
        quote! {
            #[used]
            #[unsafe(link_section = #section)]
            #head static #name: #ty = { #directives #tally #checks #value };
        }
    }
}

/// The arms of a plain set's macro. They hold an entry's finished form, so that it never comes back to us.
pub fn arms(cx: &Context, set: &DeclaredSet) -> TokenStream {
    if set.kind != SetKind::Set {
        return TokenStream::new();
    }
    let (private, number, place) = (&cx.private, set.id.number(), set.place());
    // A wrapper's type is tied to its set's already.
    let address = (!cx.target.gathers_by_constructor(&place))
        .then(|| quote!($(#private::check_address::<$ty>(&raw const $doubt);)?));
    let first = images::first_entry(cx, set, &quote!($set));
    let named = Element {
        set: &quote!($set),
        anchor: &cx
            .export_anchor(&quote!($anchor))
            .map(|anchor| quote!($(#anchor)?)),
        head: &quote!($($head)*),
        name: &quote!($name),
        ty: &quote!($ty),
        checks: &quote!(#first #private::check_element::<$set, $ty>(#number); #address),
        value: &quote!($value),
    };
    let unnamed = Element {
        head: &TokenStream::new(),
        name: &ident("__LINKAGE_ENTRY"),
        ty: &declared(cx, named.set, "Element"),
        checks: &quote!(#first #private::check_declared::<$set>(#number);),
        ..named
    };
    let (named, unnamed) = (named.define(cx, &place), unnamed.define(cx, &place));
    quote! {
        (entry [$set:path] [] $site:tt $unique:tt [$($anchor:tt)?] static [$($head:tt)*] $name:tt [$ty:ty] [$($doubt:tt)?] $lints:tt { $value:expr }) => { #named };
        (entry [$set:path] [] $site:tt $unique:tt [$($anchor:tt)?] value { $value:expr }) => { #unnamed };
    }
}

/// Adds the record of `subject` to the ordered set or the map at `path`.
pub fn answer(
    cx: &Context,
    set: &DeclaredSet,
    path: &TokenStream,
    position: Option<Worded<TokenStream>>,
    site: &Site,
    subject: Subject,
) -> TokenStream {
    let key = position.map_or_else(|| quote!(0), |position| position.value);
    let record = |name: &Ident, ty: &TokenStream| {
        let (private, number, own) = (&cx.private, set.id.number(), record::name(&site.word()));
        let (function, rest) = match cx.target.runs_from_flash && set.kind == SetKind::Map {
            true => (ident("siteless_record"), record::slots(cx)),
            false => (ident("record"), record::last_arguments(cx, site)),
        };
        let mut checks = images::first_entry(cx, set, path).unwrap_or_default();
        checks.extend(record::note(cx, site, &own));
        if set.kind == SetKind::Map
            && !cx.target.is_portable
            && let Some(key) = literal_key(&key)
        {
            let claim = cx.claim_key(&key, &set.label, &set.id.text());
            // The element's own directives may be in the outer block.
            checks.extend(quote!({ #claim }));
        }
        let element = Element {
            set: path,
            anchor: &cx.anchor(site),
            head: &quote!(#[doc(hidden)]),
            name: &own,
            ty: &declared(cx, path, "Stored"),
            checks: &checks,
            value: &quote!(#private::#function::<#path, #ty>(#number, #key, &#name, #rest)),
        };
        element.define(cx, &set.place())
    };
    // `index_of` knows an entry by its address, so no linker may fold two equal ones.
    let (section, opening) = cx.target.format.unfolded_section().unzip();
    let section = section.map(|section| quote!(#[unsafe(link_section = #section)]));
    let opening = opening.map(|opening| in_block(&cx.plain_directives(&opening)));
    match subject {
        Subject::Static(item) => {
            let (definition, lints) = (plain_static(&item), &item.lints);
            let record = record(&item.name, &item.ty);
            quote!(#section #definition #lints #record #opening)
        }
        Subject::Function(..) => TokenStream::new(),
        Subject::Value(value) => {
            let (name, ty) = (ident("__LINKAGE_ENTRY"), declared(cx, path, "Element"));
            let record = record(&name, &quote!(_));
            quote!(#section static #name: #ty = #value; #record #opening)
        }
    }
}
