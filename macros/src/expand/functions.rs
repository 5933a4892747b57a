//! All that our attributes make of a function.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::companion::{Companion, ask};
use super::routines::Action;
use super::symbols::Aliased;
use super::{Context, entry, handler, in_block, near, placed_functions, routines, vouched, weak};
use crate::identity::compilation;
use crate::identity::{Identity, Site};
use crate::message::Facts;
use crate::parse::marker::Marker;
use crate::parse::reference::{Purpose, Subject};
use crate::parse::requests::Placement;
use crate::parse::{Function, Kind, Requests, label};
use crate::validate::functions::{NEEDS_BLOCK, needs_free};

/// `placement` is that of `requests`, or the part of it that applies to a handler's body.
pub fn expand(
    cx: &Context,
    requests: &Requests,
    placement: &Placement,
    mut function: Function,
    mut written: TokenStream,
) -> TokenStream {
    let witnesses = vouched(&requests.vouchers, &function.attributes);
    // Our own `unsafe` raises the lint beside the item, not in it.
    if function.attributes.expects("unsafe_code") {
        function.attributes.relax();
        written = function.to_token_stream();
    }
    if requests.owner.is_some() || function.self_token().is_some() {
        return placed_functions::method(
            cx,
            placement,
            requests.owner.as_ref(),
            function,
            &witnesses,
        );
    }

    let (id, mut facts) = (Identity::new("function", &function.name), Facts::default());
    let (mut registrations, mut beside) = (
        entries(requests, &function.name),
        Beside::new(Some(cx), requests, &function),
    );
    for schedule in &requests.schedules {
        let action = if function.abi.is_some() {
            Action::CallForeign
        } else {
            Action::Call
        };
        registrations.push(routines::register(
            cx,
            schedule,
            &function.name,
            action,
            id,
            beside.check.take(),
        ));
        facts.routines.push((schedule.phase, id));
    }
    for path in &requests.overrides {
        let (site, subject) = (
            Site::named(label(&function.name)),
            Subject::Function(
                function.name.clone(),
                Aliased::function(cx, &function, &function.name, None).bytes,
            ),
        );
        registrations.push(ask(path, Purpose::Override { site, subject }));
    }
    if placement.weak.is_some() && function.attributes.may_hold_macro() {
        function.attributes.push(Marker::Weak.attribute(&cx.krate));
    }
    let is_named_beside = !registrations.is_empty() || placement.word("used visibility").is_some();
    if is_named_beside && function.attributes.may_hold_macro() {
        function
            .attributes
            .push(Marker::Pinned.attribute(&cx.krate));
        written = function.to_token_stream();
    }
    let mut output = if placement.weak.is_some() || requests.find(Kind::Required).is_some() {
        let (definition, weak) = weak::function(cx, placement, &function, id);
        facts.weak = Some(weak);
        definition
    } else if placement.any().is_some() {
        let (definition, items) = placed_functions::free(cx, placement, function.clone());
        registrations.push(items);
        definition
    } else {
        written
    };
    output.extend(beside.holding(&function, registrations, &witnesses));
    if !facts.routines.is_empty() {
        output.extend(companion(&function, id).define_witness());
    }
    if facts.weak.is_some() || !facts.routines.is_empty() {
        output.extend(companion(&function, id).define_yielding(cx, &facts));
    }
    output
}

/// A function that is only an entry, which needs nothing of the target.
pub fn only_entries(
    requests: &Requests,
    function: &Function,
    mut written: TokenStream,
) -> TokenStream {
    let entries = entries(requests, &function.name);
    written.extend(Beside::new(None, requests, function).holding(
        function,
        entries,
        &TokenStream::new(),
    ));
    written
}

/// What other items need of a function that has a mistake.
pub fn after_mistake(
    cx: &Context,
    requests: &Requests,
    mut function: Function,
    written: TokenStream,
) -> TokenStream {
    if requests.find(Kind::Handler).is_some() {
        handler::take_locals(&mut function);
        return quote!(#[allow(dead_code)] #function);
    }
    let is_free =
        requests.owner.is_none() && function.self_token().is_none() && function.body.is_some();
    if requests.schedules.is_empty() || !is_free {
        return written;
    }
    let id = Identity::new("function", &function.name);
    let routines = requests
        .schedules
        .iter()
        .map(|schedule| (schedule.phase, id))
        .collect();
    let companion = companion(&function, id).define_yielding(
        cx,
        &Facts {
            routines,
            ..Facts::default()
        },
    );
    quote!(#written #companion)
}

fn companion(function: &Function, id: Identity) -> Companion<'_> {
    Companion {
        visibility: &function.visibility,
        name: &function.name,
        id,
    }
}

fn entries(requests: &Requests, name: &Ident) -> Vec<TokenStream> {
    requests
        .entries
        .iter()
        .map(|request| entry::of_function(request, name))
        .collect()
}

/// A constant next to a function, which holds its registrations. It fails the build if that is in an `impl` or
/// a trait, which its own tokens need not show.
///
/// A name in a pattern means a constant if one is in scope, and otherwise matches anything. A constant
/// beside a free function is in scope; an associated one is not. In a trait's `impl` rustc also quotes the
/// constant's name, so that holds the remedy.
struct Beside {
    name: Ident,
    /// The expression that fails, unless a registration has taken it.
    check: Option<TokenStream>,
}

impl Beside {
    fn new(cx: Option<&Context>, requests: &Requests, function: &Function) -> Self {
        let (remedy, message) = match needs_free(requests) {
            Some(message) => ("MOVE_THIS_FUNCTION_OUT_OF_THE_IMPL_BLOCK", message),
            None => (
                "PUT_THE_LINKAGE_ATTRIBUTE_ON_THE_IMPL_BLOCK_TOO",
                NEEDS_BLOCK.to_owned(),
            ),
        };
        // Another release of `linkage` may have an attribute here too, but it cannot have the same parameters.
        let key = format!(
            "beside:{}:{}",
            function.name, requests.applied[0].parameters
        );
        let unique = Identity::hash(&[&compilation::repeats(key.clone()).to_string(), &key]).text();
        let at_name = near(function.name.span());
        let name = Ident::new(
            &format!("_{remedy}_{}", unique.to_ascii_uppercase()),
            at_name,
        );
        let refusal = match cx.map(|cx| cx.crate_at(at_name)) {
            Some(krate) => quote_spanned!(at_name=> #krate::__private::refuse(#message)),
            None => quote_spanned!(at_name=> ::core::panic!(#message)),
        };
        let check = Some(quote_spanned!(at_name=> if let #name = 1 { #refusal }));
        Self { name, check }
    }

    fn holding(
        self,
        function: &Function,
        registrations: Vec<TokenStream>,
        witnesses: &TokenStream,
    ) -> TokenStream {
        let Self { name, check } = self;
        let mut items = witnesses.clone();
        items.extend(check.map(|check| quote_spanned!(name.span()=> const _: () = #check;)));
        match &registrations[..] {
            [only] => only.to_tokens(&mut items),
            several => items.extend(several.iter().map(|each| in_block(each))),
        }
        let allow = function.attributes.lints();
        quote!(#allow #[doc(hidden)] const #name: ::core::primitive::u8 = { #items 0 };)
    }
}
