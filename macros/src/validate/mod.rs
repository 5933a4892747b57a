//! Decides whether a request can be honoured, and reports every reason why not.
//!
//! A check that would only repeat an earlier mistake in other words is skipped.

pub mod describe;
pub mod functions;
mod handlers;
mod neighbours;
mod placement;
pub mod references;
mod statics;
pub mod table;

use proc_macro2::{Ident, Span};

use crate::errors::Errors;
use crate::parse::{Item, Kind, Requests};
use crate::target::Target;

/// The checks that are the same for every target.
pub fn item(requests: &Requests, item: &Item, errors: &mut Errors) {
    let is_well_formed = !errors.any();
    if is_well_formed {
        placement::parameters(&requests.placement, errors);
    }
    if !suits(requests, item, errors) {
        return;
    }
    match item {
        Item::Impl(_) => {
            if let Some(word) = requests.placement.any() {
                errors.at(word, &"on an `impl` block the attribute only enables it on the methods; move this to each method");
            }
            return;
        }
        Item::Static(item) => statics::check(requests, item, errors),
        Item::Function(function) => functions::check(requests, function, errors),
        Item::Other(_) => {}
    }
    neighbours::check(requests, item, errors);
    if let Some(attribute) = requests.find(Kind::Linkage)
        && !errors.any()
        && requests.placement.any().is_none()
    {
        errors.at_span(
            attribute.span,
            &"this does nothing; add one of `section`, `used`, `align`, `name`, `weak`, `ram` or `noinit`",
        );
    }
}

/// Refuses what this target cannot do. `item` has passed [`item`].
pub fn for_target(target: &Target, requests: &Requests, item: &Item, errors: &mut Errors) {
    placement::for_target(target, &requests.placement, item, errors);
    if let (Some(request), Item::Function(function), true) =
        (&requests.handler, item, target.is_supported)
    {
        handlers::for_target(target, request, function, errors);
    }
    if let Some(section) = requests.set.as_ref().and_then(|set| set.section.as_ref())
        && let Some(reason) = target.format.refuses_named_set(&section.value())
    {
        errors.at(section, &reason);
    }
    let Some(last) = requests.applied.last() else {
        return;
    };
    if !target.is_supported {
        let other = requests
            .applied
            .iter()
            .find(|applied| applied.kind != Kind::Linkage);
        if let Some(span) =
            other
                .map(|other| other.span)
                .or(requests.placement.weak.as_ref().map(Ident::span))
        {
            supported(target, span, errors);
        }
    } else if target.is_portable {
        // Only a linker that sorts constructors lets every entry register before any init function runs.
        let is_unordered = target.is_miri || !target.format.orders_constructors();
        if is_unordered && !requests.schedules.is_empty() {
            errors.at_span(last.span, &"init and fini functions need ordered constructors, which the portable back end lacks under Miri and on Apple targets; put the attribute behind `cfg_attr`");
        }
    }
}

/// Whether the target can do more than place items. `span` is a request that needs it to.
pub fn supported(target: &Target, span: Span, errors: &mut Errors) -> bool {
    if !target.is_supported {
        errors.at_span(span, &"linkage does not know how this target's linker and start-up code gather sections, so it can only place items here; put this behind `cfg`");
    }
    target.is_supported
}

/// Whether every attribute is on a kind of item that it takes.
fn suits(requests: &Requests, item: &Item, errors: &mut Errors) -> bool {
    let earlier = errors.count();
    for applied in &requests.applied {
        let wanted = match (applied.kind, item) {
            (Kind::Linkage, Item::Other(_)) => "a static, a function or an `impl` block",
            (Kind::Linkage, _)
            | (
                Kind::Set | Kind::Entry | Kind::Overrides | Kind::Required | Kind::Init,
                Item::Static(_),
            ) => {
                continue;
            }
            (Kind::Set, _) => "a static, as in `static NAME: linkage::Set<T>;`",
            (_, Item::Function(_)) => continue,
            (Kind::Entry | Kind::Overrides | Kind::Required, _) => "a static or a function",
            (Kind::Init, _) => "a function, or a static that is a `LazyLock`",
            _ => "a function",
        };
        let reason = match &*item.keyword().to_token_stream().to_string() {
            "const" if wanted.contains("static") => {
                "; a `const` or thread-local has no single address, so write a plain `static`"
            }
            "thread_local" => "; a thread-local has no single address, so write a plain `static`",
            "let" => "; a local variable has no symbol, so write `static`",
            "extern" => "; foreign items are defined elsewhere, so put it on the definition",
            _ => "",
        };
        let name = applied.kind.name();
        errors.at(
            item.keyword(),
            &format!("`#[linkage::{name}]` goes on {wanted}{reason}"),
        );
    }
    errors.count() == earlier
}
