//! Attributes that cannot share an item, because one would undo the other.

use crate::errors::Errors;
use crate::parse::{Attributes, Item, Kind, Requests};

const PLACED: &str = "an entry lies where its set puts it, so it cannot take `section`, `ram`, `noinit`, `align` or `weak`; to align it, use `#[repr(align(…))]` on its type";

pub fn check(requests: &Requests, item: &Item, errors: &mut Errors) {
    let (attributes, is_static) = match item {
        Item::Static(item) => (&item.attributes, true),
        Item::Function(function) => (&function.attributes, false),
        _ => return,
    };
    for (index, second) in requests.applied.iter().enumerate() {
        let mut earlier = requests.applied[..index].iter();
        if let Some(message) =
            earlier.find_map(|first| conflict(first.kind, second.kind, is_static))
        {
            errors.at_span(second.span, &message);
        } else if requests.is_moved {
            errors.at_span(second.span, &"an attribute above has dealt with this item already, so this one would miss it; write this one with its path, such as `#[linkage::entry]`");
        }
    }
    with_rustcs_own(requests, attributes, errors);

    let has = |kind| requests.find(kind).is_some();
    let mut refuse = |parameters, rustcs_own, message: &str| {
        if let Some(word) = requests.placement.word(parameters) {
            errors.at(word, &message);
        } else if let Some(attribute) = attributes.find(rustcs_own) {
            errors.at(attribute, &message);
        }
    };
    if requests
        .applied
        .iter()
        .any(|applied| applied.kind != Kind::Linkage)
        && !is_static
    {
        refuse(
            "generic",
            "",
            "the other attribute needs one symbol, so it cannot go with `generic`; put it on a function that calls this one",
        );
    }
    if is_static && has(Kind::Entry) {
        refuse("section weak align ram noinit", "link_section", PLACED);
    } else if is_static && has(Kind::Overrides) {
        refuse(
            "weak align",
            "",
            "an override takes the place of the default, so it cannot be `weak` or have its own `align`",
        );
        refuse(
            "section name ram noinit",
            "link_section export_name no_mangle used",
            "an override takes the place of the default, so it has no section or symbol of its own; remove this",
        );
    } else if is_static && has(Kind::Init) {
        refuse(
            "weak",
            "",
            "a weak static cannot take `init`; write an init function that dereferences it",
        );
    } else if has(Kind::Set) {
        refuse(
            "weak align",
            "",
            "a set only refers to its entries, so it cannot be `weak` or have `align`; remove this",
        );
        refuse(
            "ram noinit",
            "",
            "a set only refers to its entries, which stay in flash; remove this",
        );
    } else if has(Kind::Handler) {
        refuse(
            "weak",
            "",
            "a vector takes one handler, so a handler cannot be `weak`; have it call a weak function",
        );
    }
}

/// Why `second` cannot follow `first` on one item, if it cannot.
fn conflict(first: Kind, second: Kind, is_static: bool) -> Option<&'static str> {
    match (first, second) {
        (Kind::Required, _) | (_, Kind::Required) => {
            Some("a required item is defined by its override; put this attribute there")
        }
        (Kind::Linkage, Kind::Linkage) => {
            Some("an item takes one `#[linkage::linkage]`; merge their parameters")
        }
        (Kind::Linkage, _) | (_, Kind::Linkage) => None,
        (Kind::Set, _) | (_, Kind::Set) => {
            Some("a set is declared once, and is no entry or override itself; remove this")
        }
        (Kind::Init, Kind::Init) if is_static => {
            Some("a static is filled once; merge the two attributes")
        }
        (Kind::Init, _) | (_, Kind::Init) if is_static => {
            Some("this static cannot take `init` too; write an init function that dereferences it")
        }
        _ if is_static => Some(
            "a static is the element itself, so it can be in only one place; add a reference to it with `linkage::submit!`",
        ),
        (Kind::Init, Kind::Init) | (Kind::Fini, Kind::Fini) => {
            Some("a function runs once; merge the two attributes")
        }
        (Kind::Handler, Kind::Handler) => Some(
            "a function handles one vector; write a handler for each, and call the shared code from both",
        ),
        _ => None,
    }
}

/// Refuses rustc's own attributes where they decide the same things as a parameter.
fn with_rustcs_own(requests: &Requests, attributes: &Attributes, errors: &mut Errors) {
    let rivals = [
        ("link_section", "section"),
        ("link_section", "ram"),
        ("link_section", "noinit"),
        ("no_mangle", "name"),
        ("export_name", "name"),
        ("used", "used"),
    ];
    let placement = &requests.placement;
    for (rival, parameter) in rivals {
        let is_moved = placement.moves().is_some() && !matches!(parameter, "ram" | "noinit");
        let is_decided = is_moved || rival != "used" && placement.word(parameter).is_some();
        if is_decided && let Some(attribute) = attributes.find(rival) {
            let message = format!(
                "`{rival}` conflicts with `#[linkage::linkage]` here; use only its `{parameter}` parameter"
            );
            errors.at(attribute, &message);
        }
    }
}
