//! What each attribute needs of a function.

use proc_macro2::Ident;
use syn::{ReturnType, Type};

use crate::errors::Errors;
use crate::parse::requests::Placement;
use crate::parse::{Function, Kind, Requests, first_non_lifetime, mention, ungrouped};

pub const NEEDS_BLOCK: &str = "put `#[linkage::linkage]` on the `impl` block too, so that the attribute can name this function and see whether it is generic; a trait's default body cannot take it";

/// Why the function must be a free one, if it must.
pub fn needs_free(requests: &Requests) -> Option<String> {
    let attribute = match requests
        .applied
        .iter()
        .find(|applied| applied.kind != Kind::Linkage)
    {
        Some(applied) => format!("#[linkage::{}]", applied.kind.name()),
        None => requests.placement.weak.as_ref()?.to_string(),
    };
    Some(format!(
        "`{attribute}` takes only free functions; write one that calls this method"
    ))
}

pub fn check(requests: &Requests, function: &Function, errors: &mut Errors) {
    let (earlier, self_token) = (errors.count(), function.self_token());
    let is_method = self_token.is_some() || requests.owner.is_some();
    match needs_free(requests) {
        Some(message)
            if is_method
                && requests
                    .applied
                    .iter()
                    .any(|applied| applied.kind != Kind::Linkage) =>
        {
            errors.at(self_token.as_ref().unwrap_or(&function.name), &message);
        }
        _ => one_symbol(requests, function, errors),
    }
    if errors.count() > earlier {
        return;
    }
    if let Some(attribute) = requests.find(Kind::Required) {
        if let Some(attribute) = function.attribute("track_caller") {
            errors.at(&attribute, &"a required function is called through a symbol, which passes no location; remove `#[track_caller]`");
        }
        let word = Ident::new("required", attribute.span);
        moved(
            &Placement {
                weak: Some(word.clone()),
                ..Placement::default()
            },
            &word,
            function,
            errors,
        );
    }
    if !requests.schedules.is_empty() {
        routine(function, errors);
    }
    if let Some(request) = &requests.handler {
        super::handlers::check(requests, request, function, errors);
    }
    if !requests.overrides.is_empty()
        && let Some(attribute) = function.attribute("track_caller")
    {
        errors.at(
            &attribute,
            &"callers of a weak function do not pass their location; remove `#[track_caller]`",
        );
    }
    if !requests.overrides.is_empty()
        && let Some(attribute) = function.attribute("target_feature")
    {
        errors.at(&attribute, &"callers of a weak function know nothing of this feature; remove `#[target_feature]`, and test for it inside");
    }
    if !errors.any() && requests.placement.any().is_some() {
        placed(requests, function, is_method, errors);
    }
}

/// Refuses a function that is not exactly one symbol.
fn one_symbol(requests: &Requests, function: &Function, errors: &mut Errors) {
    const INSTANTIATED: &str = "has a symbol for each use; put the attribute on a function that calls it with concrete types";
    let is_required = requests.find(Kind::Required).is_some();
    let remedy = or_generic(&requests.placement);
    if is_required && let Some(body) = &function.body {
        errors.at(body, &"a required function has no body of its own; end it with `;`, or make it `#[linkage::linkage(weak)]`");
    } else if !is_required && function.body.is_none() {
        errors.at(
            &function.name,
            &"this function has no body here; put the attribute on its definition",
        );
    } else if let Some(word) = &function.asyncness {
        errors.at(
            word,
            &"the body of an `async fn` is not in its symbol; use a plain `fn`",
        );
    } else if requests.placement.generic.is_some() {
        // Each instance is placed.
    } else if let Some(parameter) = first_non_lifetime(&function.generics) {
        errors.at(
            parameter,
            &format!("a generic function {INSTANTIATED}{remedy}"),
        );
    } else if let Some(word) = function.in_parameters("impl") {
        errors.at(
            &word,
            &format!("a function that takes `impl Trait` is generic, and {INSTANTIATED}{remedy}"),
        );
    }
}

/// The other remedy for a generic function, if it applies.
fn or_generic(placement: &Placement) -> &'static str {
    match placement.word("section ram").is_some()
        && placement.word("used align name weak").is_none()
    {
        true => ", or add `generic` to place every instance",
        false => "",
    }
}

/// Whether it returns nothing, or with `may_diverge` also whether it does not return.
pub(super) fn returns_nothing(function: &Function, may_diverge: bool) -> bool {
    let ReturnType::Type(_, result) = &function.output else {
        return true;
    };
    match ungrouped(result) {
        Type::Tuple(tuple) => tuple.elems.is_empty(),
        Type::Never(_) => may_diverge,
        _ => false,
    }
}

fn routine(function: &Function, errors: &mut Errors) {
    let parameters = &function.parameters;
    if !parameters.is_empty() {
        errors.at(
            &quote::quote!(#(#parameters)*),
            &"nothing passes arguments to this function; write `fn()` or `extern \"C\" fn()`",
        );
    } else if !returns_nothing(function, false) {
        errors.at(
            &function.output,
            &"nothing receives this function's result; write `fn()` or `extern \"C\" fn()`",
        );
    } else if let Some(word) = &function.unsafety {
        errors.at(word, &"no caller upholds this function's conditions; remove `unsafe` here, and use an `unsafe` block inside");
    }
}

fn placed(requests: &Requests, function: &Function, is_method: bool, errors: &mut Errors) {
    let (placement, owner) = (&requests.placement, requests.owner.as_ref());
    if let Some(word) = &placement.noinit {
        errors.at(word, &"only a static has a value to keep over a reset; for code that runs from RAM, write `ram`");
    } else if let Some(word) = placement.word("ram generic")
        && let Some(inline) = inlining(function)
    {
        errors.at(
            &inline,
            &format!(
                "inlined, the body would leave the section that `{word}` is for; remove `#[inline]`"
            ),
        );
    } else if let Some(parameter) = owner
        .map(|owner| &owner.generic)
        .filter(|generic| !generic.is_empty() && placement.generic.is_none())
    {
        let message = format!(
            "this `impl` is generic over `{parameter}`, so the function has a symbol for each use; put the attribute on a function that calls it with concrete types{}",
            or_generic(placement)
        );
        errors.at(&function.name, &message);
    } else if is_method && let Some(word) = &placement.weak {
        errors.at(
            word,
            &"only a free function can be `weak`; write one, and call it from this method",
        );
    } else if is_method
        && placement.section.is_some()
        && let Some(word) = placement.word("align")
    {
        errors.at(word, &"only a free function can have both `align` and `section`; write one, and call it from this method");
    } else if is_method && let Some(attribute) = function.attribute("naked") {
        errors.at(
            &attribute,
            &"the attribute cannot add to a naked method; write a free function",
        );
    } else if is_method
        && owner.is_none()
        && let Some(word) = placement.word("used align name")
    {
        errors.at(word, &NEEDS_BLOCK);
    } else if let Some(word) = placement.word("weak align used visibility")
        && let Some(attribute) = function.attribute("track_caller")
    {
        let message = format!(
            "`{word}` acts on the function's address, which `#[track_caller]` gives to a wrapper; remove one"
        );
        errors.at(&attribute, &message);
    } else if let Some(word) = placement.moves().filter(|_| requests.handler.is_none()) {
        // A handler itself is not moved: what is aligned is the entry that its vector points at.
        moved(placement, word, function, errors);
    }
}

/// The attribute that asks for `function` to be inlined.
fn inlining(function: &Function) -> Option<syn::Attribute> {
    function
        .attribute("inline")
        .filter(|inline| mention(inline, "never").is_none())
}

/// What `word`, which is `weak` or `align`, needs.
fn moved(placement: &Placement, word: &Ident, function: &Function, errors: &mut Errors) {
    let is_indirect = placement.weak.is_some() || placement.section.is_some();
    if let Some(constant) = &function.constness {
        errors.at(constant, &format!("`{word}` takes effect in the linker, so this cannot be a `const fn`; remove `const`"));
    } else if let Some(inline) = inlining(function) {
        errors.at(
            &inline,
            &format!("`{word}` needs the function to have one address; remove `#[inline]`"),
        );
    } else if is_indirect && let Some(attribute) = function.attribute("target_feature") {
        errors.at(
            &attribute,
            &format!("with `{word}` callers see only the signature; remove `#[target_feature]`"),
        );
    } else if is_indirect {
        fits_pointer(function, word, errors);
    } else if function.attribute("naked").is_some() {
        errors.at(
            word,
            &"a naked function aligns itself; make `.balign N` the first line of its assembly",
        );
    }
}

/// Whether callers could reach `function` through a declaration of its signature.
pub fn can_be_declared(function: &Function) -> bool {
    let mut errors = Errors::default();
    fits_pointer(function, &function.name, &mut errors);
    // A lifetime that only the result names does not fit a function pointer.
    !errors.any()
        && function.generics.params.is_empty()
        && function.attribute("target_feature").is_none()
}

/// Callers of a function that `word` moves reach it through a declaration. The two are checked against one
/// pointer type, so the signature must fit in one.
fn fits_pointer(function: &Function, word: &Ident, errors: &mut Errors) {
    let generics = &function.generics;
    let must_fit = format!("with `{word}` the signature must fit a function pointer");
    if generics
        .lifetimes()
        .any(|parameter| !parameter.bounds.is_empty())
    {
        errors.at(generics, &format!("{must_fit}; remove the bounds"));
    } else if let Some(clause) = generics
        .where_clause
        .as_ref()
        .filter(|clause| !clause.predicates.is_empty())
    {
        errors.at(clause, &format!("{must_fit}; remove the bounds"));
    } else if let Some(keyword) = mention(&function.output, "impl") {
        errors.at(&keyword, &format!("{must_fit}; name the type"));
    } else if let Some(attribute) = function
        .parameters
        .iter()
        .find_map(|parameter| parameter.attributes.find("cfg cfg_attr"))
    {
        errors.at(
            attribute,
            &format!("with `{word}` the parameters cannot vary; put `cfg` on the whole function"),
        );
    }
}
