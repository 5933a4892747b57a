//! Whether a path names the kind of declaration that its user takes it for.

use proc_macro2::TokenStream;
use quote::ToTokens;

use crate::errors::Errors;
use crate::identity::compilation;
use crate::message::{DeclaredSet, Facts, SetKind};
use crate::parse::reference::{Purpose, Reference, Subject, literal_key};
use crate::parse::requests::Worded;
use crate::target::Target;

pub fn check(target: &Target, facts: &Facts, reference: &Reference, errors: &mut Errors) {
    let path = &reference.path;
    match &reference.purpose {
        Purpose::Entry { position, .. } => match &facts.set {
            Some(set) => entry(set, path, position.as_ref(), errors),
            None => errors.at(
                path,
                &"this is not a set: name a static that has `#[linkage::set]`",
            ),
        },
        Purpose::Contribute => {}
        Purpose::Override { subject, .. } => overrides(target, facts, path, subject, errors),
        Purpose::Handler { .. } => match &facts.vector {
            Some(vector) => only_handler(vector, path, errors),
            None => errors.at(path, &"this is not a vector: name one from a `linkage::vector_table!`, or write `default`"),
        },
        Purpose::After { phase, id, label } => {
            let name = phase.name();
            let Some(earlier) = facts.routine(*phase) else {
                return errors.at(
                    path,
                    &format!("`after` must name a function that has `#[linkage::{name}]`"),
                );
            };
            let (later, earlier) = (format!("{name}{id}"), format!("{name}{}", earlier.text()));
            if let Some(mut memory) = compilation::memory()
                && let Err(cycle) = memory.order.add(&later, label, &earlier)
            {
                errors.at(
                    path,
                    &format!("this makes a cycle: {cycle}; remove one `after`"),
                );
            }
        }
    }
}

/// Whether this crate has made `claim` before. The linker finds a second one in another crate, but within
/// one crate the assembler would, and it cannot say where.
fn is_repeated(claim: String) -> bool {
    compilation::repeats(claim) > 0
}

pub fn only_handler(vector: &str, at: &dyn ToTokens, errors: &mut Errors) {
    if is_repeated(format!("handler:{vector}")) {
        errors.at(
            at,
            &format!("this crate has two handlers for `{vector}`; remove one"),
        );
    }
}

fn overrides(
    target: &Target,
    facts: &Facts,
    path: &TokenStream,
    subject: &Subject,
    errors: &mut Errors,
) {
    let is_function = matches!(subject, Subject::Function(..));
    let reason = match &facts.weak {
        Some(weak) if target.is_miri && !is_function && !weak.is_function && !weak.is_required => {
            "Miri has no weak symbols, and takes a write to an immutable static for undefined behaviour; put the attribute behind `cfg_attr(not(miri), …)`"
        }
        Some(weak)
            if weak.is_required
                && !is_function
                && !weak.is_function
                && !target.format.programs_export_statics()
                && compilation::is_final() =>
        {
            "on Emscripten other crates cannot see a program's statics; supply this one from a library crate, or require a function"
        }
        Some(weak) if weak.is_function == is_function => {
            if is_repeated(format!("override:{}", weak.id.0)) {
                errors.at(
                    path,
                    &format!(
                        "this crate has two overrides of `{}`; remove one",
                        weak.label
                    ),
                );
            }
            return;
        }
        Some(_) if is_function => "this weak default is a static, so its override must be one too",
        Some(_) => "this weak default is a function, so its override must be one too",
        None if facts.vector.is_some() => {
            "this is an interrupt vector: write `#[linkage::handler(…)]` instead"
        }
        None => "this is not weak: mark it `#[linkage::linkage(weak)]`",
    };
    errors.at(path, &reason);
}

fn entry(
    set: &DeclaredSet,
    path: &TokenStream,
    position: Option<&Worded<TokenStream>>,
    errors: &mut Errors,
) {
    let name = &set.label;
    let Some(Worded { word, value }) = position else {
        if set.kind == SetKind::Map {
            errors.at(
                path,
                &format!("`{name}` is a `Map`, so its entries need a key: add `key = …`"),
            );
        }
        return;
    };
    let reason = match (set.kind, word == "key") {
        (SetKind::OrderedSet, false) => return,
        (SetKind::Map, true) => {
            if let Some(key) = literal_key(value)
                && is_repeated(format!("key:{}:{key}", set.id.0))
            {
                let key = key.escape_debug();
                errors.at(value, &format!("the key '{key}' is registered twice in {name}; give one of the entries another key"));
            }
            return;
        }
        (SetKind::Map, false) => "is a `Map`, which is ordered by key: write `key = …` instead",
        (SetKind::Set, false) => {
            "is a plain `Set`, which has no order: remove `order`, or declare an `OrderedSet`"
        }
        (_, true) => "is not a `Map`, so it has no keys: remove `key`, or declare a `Map`",
    };
    errors.at(word, &format!("`{name}` {reason}"));
}
