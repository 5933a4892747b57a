//! Writes the code for requests that have passed validation.

pub mod collect;
mod companion;
pub mod dependencies;
pub mod describe;
pub mod entry;
mod functions;
mod handler;
pub mod images;
mod methods;
mod overrides;
mod placed_functions;
mod record;
pub mod routines;
mod sets;
mod statics;
mod storage;
pub mod symbols;
mod types;
mod unloaded;
pub mod vectors;
mod weak;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use crate::message::Facts;
use crate::parse::reference::{Purpose, Reference, Subject, Undefined};
use crate::parse::requests::Declaration;
use crate::parse::{Attributes, Item, Kind, Requests};
use crate::target::Target;

/// What every expansion needs.
pub struct Context {
    pub target: Target,
    /// The path of `linkage`.
    pub krate: TokenStream,
    /// The path of its module for generated code.
    pub private: TokenStream,
}

impl Context {
    pub fn new(krate: TokenStream, target: Target) -> Self {
        Self {
            target,
            private: quote!(#krate::__private),
            krate,
        }
    }

    /// The path of `linkage`, located at `span`. It keeps its hygiene, which for `$crate` is its meaning.
    fn crate_at(&self, span: Span) -> TokenStream {
        let mut path = TokenStream::new();
        for mut token in self.krate.clone() {
            token.set_span(token.span().located_at(span));
            token.to_tokens(&mut path);
        }
        path
    }

    /// Calls a function of the module for generated code, so that its failure is reported at `span`.
    fn call_at(
        &self,
        span: Span,
        function: &str,
        types: &TokenStream,
        arguments: &TokenStream,
    ) -> TokenStream {
        let (krate, function) = (self.crate_at(span), Ident::new(function, span));
        quote_spanned!(span=> #krate::__private::#function::<#types>(#arguments))
    }
}

/// `written` is the item as the user wrote it, without our attributes.
pub fn item(cx: &Context, requests: &Requests, item: Item, written: TokenStream) -> TokenStream {
    match item {
        Item::Static(item) => statics::expand(cx, requests, *item, written),
        Item::Function(function) => match &requests.handler {
            Some(request) => handler::expand(cx, requests, request, *function),
            None => functions::expand(cx, requests, &requests.placement, *function, written),
        },
        Item::Impl(block) => methods::annotate(cx, &block),
        Item::Other(_) => written,
    }
}

/// An item whose one attribute is `entry`, which needs nothing of the target.
pub fn only_entry(
    requests: &Requests,
    item: &Item,
    written: TokenStream,
    has_mistake: bool,
) -> TokenStream {
    match (item, requests.entries.first()) {
        (Item::Static(item), Some(request)) if !has_mistake => entry::of_static(request, item),
        (Item::Function(function), _) if !has_mistake => {
            functions::only_entries(requests, function, written)
        }
        _ => written,
    }
}

/// What stands in for an item that has a mistake, so that no more errors follow from it.
pub fn after_mistake(
    cx: &Context,
    requests: &Requests,
    item: Item,
    written: TokenStream,
) -> TokenStream {
    match item {
        Item::Static(item) if requests.set.is_some() && cx.target.is_supported => {
            sets::declare(cx, &item, &Declaration::default())
        }
        // As written, these lack a value or a body.
        _ if requests.set.is_some() || requests.find(Kind::Required).is_some() => {
            TokenStream::new()
        }
        Item::Function(function) => functions::after_mistake(cx, requests, *function, written),
        Item::Impl(block) => methods::annotate(cx, &block),
        _ => written,
    }
}

/// The answer of the declaration that has `facts`.
pub fn reference(cx: &Context, facts: &Facts, reference: Reference) -> Option<TokenStream> {
    let path = &reference.path;
    Some(match reference.purpose {
        Purpose::Entry {
            position,
            site,
            subject,
        } => entry::answer(cx, facts.set.as_ref()?, path, position, &site, subject),
        Purpose::Contribute => images::contribute(cx, facts.set.as_ref()?, path)?,
        Purpose::Override { site, subject } => {
            overrides::answer(cx, facts.weak.as_ref()?, path, &site, &subject)
        }
        Purpose::Handler { label, entry } => {
            handler::install(cx, facts.vector.as_ref()?, &label, &entry)
        }
        Purpose::After { phase, .. } => routines::earlier(cx, phase, facts.routine(phase)?),
    })
}

/// As [`after_mistake`], for a request to a declaration.
pub fn after_wrong_reference(reference: &Reference) -> TokenStream {
    match &reference.purpose {
        Purpose::Entry {
            subject: Subject::Static(item),
            ..
        }
        | Purpose::Override {
            subject: Subject::Static(item),
            ..
        } => plain_static(item),
        _ => TokenStream::new(),
    }
}

fn plain_static(item: &Undefined) -> TokenStream {
    let Undefined {
        head,
        name,
        ty,
        value,
        ..
    } = item;
    quote!(#head static #name: #ty = #value;)
}

/// A name of our own.
fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// The place of `span`, as if we had written there: errors point at it, and lints stay quiet.
fn near(span: Span) -> Span {
    span.resolved_at(Span::call_site())
}

/// The user's name as if we had written it, so that lints about its case or use stay quiet.
fn ours(name: &Ident) -> Ident {
    // It is a keyword in our edition, and need not be in the user's.
    if name == "gen" {
        return Ident::new_raw("gen", near(name.span()));
    }
    let mut name = name.clone();
    name.set_span(near(name.span()));
    name
}

/// Gives `items` a scope of their own, so that their names meet no others.
fn in_block(items: &dyn ToTokens) -> TokenStream {
    quote!(const _: () = { #items };)
}

/// Makes the `unsafe_code` lint see each of `words`, which to rustc are only parameters of a macro.
fn vouched(words: &[Ident], attributes: &Attributes) -> TokenStream {
    let mut blocks = TokenStream::new();
    for word in words {
        let allowances = attributes.allowances();
        quote_spanned!(word.span()=> #allowances unsafe extern "C" {}).to_tokens(&mut blocks);
    }
    blocks
}
