//! What each attribute needs of a static.

use crate::errors::Errors;
use crate::message::SetKind;
use crate::parse::requests::Declaration;
use crate::parse::set::Shape;
use crate::parse::{Kind, Requests, Static};

pub fn check(requests: &Requests, item: &Static, errors: &mut Errors) {
    let has = |kind| requests.find(kind).is_some();
    if let Some(word) = &requests.placement.generic {
        return errors.at(word, &"a static has only one instance; remove `generic`");
    } else if let Some(declaration) = &requests.set {
        return set(declaration, item, errors);
    } else if let Some(attribute) = item.attributes.find("thread_local") {
        return errors.at(
            attribute,
            &"a thread-local has no single address; use a plain `static`",
        );
    } else if has(Kind::Required) {
        if let Some(value) = &item.value {
            errors.at(value, &"a required static has no value of its own; end it after its type, or make it `#[linkage::linkage(weak)]`");
        }
    } else if item.value.is_none() {
        return errors.at(
            &item.name,
            &"this static is defined elsewhere; put the attribute on its definition",
        );
    }
    if let Some(word) = &item.mutability {
        if has(Kind::Entry) {
            errors.at(
                word,
                &"the set shares its entries, so this cannot be `mut`; use an atomic or a lock",
            );
        } else if has(Kind::Overrides) {
            errors.at(
                word,
                &"a weak static is immutable, so its override is too; remove `mut`",
            );
        } else if has(Kind::Required) {
            errors.at(word, &"only an immutable static can be required; remove `mut`, and use an atomic or a lock");
        } else if has(Kind::Init) {
            errors.at(
                word,
                &"a `LazyLock` is filled through a shared reference; remove `mut`",
            );
        } else if requests.placement.weak.is_some() {
            errors.at(word, &"only an immutable static can be `weak`; remove `mut`, and use an atomic or a lock");
        }
    }
    if has(Kind::Overrides)
        && let Some(attribute) = item.attributes.find("deprecated")
    {
        errors.at(
            attribute,
            &"users name the default, not its override; deprecate that instead",
        );
    }
}

fn set(declaration: &Declaration, item: &Static, errors: &mut Errors) {
    let Some(shape) = Shape::parse(&item.ty) else {
        return errors.at(&item.ty, &"write the type as `linkage::Set<T>`, `linkage::OrderedSet<T>` or `linkage::Map<K, V>`");
    };
    if let Some(word) = &item.mutability {
        errors.at(
            word,
            &"a set cannot be `mut`; remove it, and give the entries atomics or locks",
        );
    }
    if let Some(value) = &item.value {
        errors.at(
            value,
            &"a set takes no initialiser, as the linker fills it; end the static after its type",
        );
    }
    let Some(section) = &declaration.section else {
        return;
    };
    let name = section.value();
    let is_identifier = name.starts_with(|first: char| !first.is_ascii_digit())
        && name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if shape.kind != SetKind::Set {
        errors.at(
            section,
            &"only a plain `Set` can share a section with C; remove `section`, or declare a `Set`",
        );
    } else if !is_identifier {
        errors.at(section, &"the linker gives bounds only to a section named like a C identifier, such as \"shell_cmds\"");
    } else if !declaration.is_vouched {
        errors.at(section, &"nothing checks what else is in this section; add `unsafe` to vouch that all of it has the element's type");
    }
}
