//! What `#[linkage::handler]` needs of a function, and of the target.

use syn::Type;

use super::functions::returns_nothing;
use super::references::only_handler;
use crate::errors::Errors;
use crate::parse::requests::Handler;
use crate::parse::{Attributes, Function, Parameter, Received, Requests, label, ungrouped};
use crate::target::Target;

const LOCAL: &str = "`#[local(0)] count: &mut u32`";

pub fn check(requests: &Requests, request: &Handler, function: &Function, errors: &mut Errors) {
    match request {
        Handler::Default => only_handler("default", &function.name, errors),
        Handler::Device(variant) => {
            let names = variant.segments.last().map(|last| label(&last.ident));
            only_handler(&names.unwrap_or_default(), variant, errors);
        }
        Handler::Vector(_) => {}
    }
    if !function.generics.params.is_empty() {
        return errors.at(
            &function.generics,
            &"a handler's locals are lent for one call; remove the lifetime parameters",
        );
    } else if !returns_nothing(function, true) {
        return errors.at(
            &function.output,
            &"nothing receives a handler's result; return nothing, or `!`",
        );
    } else if let Some(word) = &function.unsafety {
        return errors.at(word, &"no caller upholds a handler's conditions; remove `unsafe` here, and use an `unsafe` block inside");
    }
    let is_default = matches!(request, Handler::Default);
    for parameter in &function.parameters {
        match parameter.received() {
            Received::Frame => {
                if let Some(word) = requests.placement.word("align") {
                    errors.at(word, &"a handler that takes the frame is entered through a stub, so it cannot have `align`; remove this");
                }
                refuse_lifetime(parameter, "the frame is lent for one call; remove the lifetime", errors);
            }
            Received::Number if is_default => {}
            Received::Local if is_default => errors.at(
                &parameter.pattern,
                &"the default handler can preempt itself, so it has no locals; use an atomic static",
            ),
            _ => local(parameter, errors),
        }
    }
}

fn local(parameter: &Parameter, errors: &mut Errors) {
    let local = parameter.attributes.clone().remove("local").0;
    match (&local[..], parameter.ty.as_ref().map(ungrouped)) {
        ([local], _) if Attributes::arguments(local).is_empty() => {
            errors.at(
                local,
                &format!("a local needs its initial value, as in {LOCAL}"),
            );
        }
        ([_], Some(Type::Reference(reference))) if reference.mutability.is_some() => {
            let message = "a local is lent for one call, as the next call borrows it again; remove the lifetime";
            refuse_lifetime(parameter, message, errors);
        }
        ([_], _) => errors.at(&parameter.ty, &"a local is passed as `&mut T`; write that"),
        _ => errors.at(
            &parameter.pattern,
            &format!("nothing passes arguments to a handler; for state, write {LOCAL}"),
        ),
    }
}

fn refuse_lifetime(parameter: &Parameter, message: &str, errors: &mut Errors) {
    if let Some(Type::Reference(reference)) = parameter.ty.as_ref().map(ungrouped)
        && let Some(lifetime) = reference
            .lifetime
            .as_ref()
            .filter(|lifetime| lifetime.ident != "_")
    {
        errors.at(lifetime, &message);
    }
}

pub fn for_target(target: &Target, request: &Handler, function: &Function, errors: &mut Errors) {
    if let Handler::Device(variant) = request
        && !(target.runs_from_flash && target.has_assembler)
    {
        errors.at(variant, &"a device crate's vectors need bare metal with stable assembly; put this handler behind `cfg`");
    }
    if let Handler::Vector(path) = request
        && let Some(owner) = path.segments.iter().nth_back(1)
        && target.runs_from_flash
        && (owner.ident == "Interrupt" || owner.ident == "Exception")
    {
        errors.at(path, &"this looks like a device crate's variant, and no vector of a `vector_table!`; write `unsafe, interrupt = …` for it");
    }
    for parameter in function.parameters.iter().filter(|_| !target.is_cortex_m) {
        let received = match parameter.received() {
            Received::Frame => "the stacked registers",
            Received::Number => "the interrupt's number",
            Received::Local => continue,
        };
        let message = format!(
            "only on a Cortex-M does a handler receive {received}; remove this, or for state write {LOCAL}"
        );
        errors.at(&parameter.pattern, &message);
    }
}
