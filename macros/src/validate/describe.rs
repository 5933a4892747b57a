//! What `#[derive(Describe)]` needs of a type.

use crate::errors::Errors;
use crate::parse::describe::{Data, Described};
use crate::summary;

/// Whether the layout itself can be described.
pub fn check(input: &Described, errors: &mut Errors) -> bool {
    if let Some(summary) = &input.summary
        && let Err(reason) = summary_of(input, &summary.value())
    {
        errors.at(summary, &reason);
    }
    let earlier = errors.count();
    match &input.data {
        Data::Union => {
            errors.at(&input.keyword, &"nothing says which field of a union is valid; put it in a struct, with `#[describe(skip)]`");
        }
        Data::Enum(variants) if variants.is_empty() => {
            errors.at(
                &input.keyword,
                &"an enum without variants has no values to describe; remove the derive",
            );
        }
        Data::Enum(variants) if !input.repr.fixes_layout() => {
            if let Some(variant) = variants.iter().find(|variant| !variant.fields.is_empty()) {
                errors.at(&variant.name, &"the layout of an enum with fields is unspecified; add `#[repr(u8)]` or `#[repr(C)]` to it");
            }
        }
        _ => {}
    }
    errors.count() == earlier
}

fn summary_of(input: &Described, template: &str) -> Result<(), String> {
    let Data::Struct(fields) = &input.data else {
        return Err("only a struct can have a summary; an enum shows as its variant".to_owned());
    };
    if template.is_empty() || template.contains(char::is_control) {
        return Err("a summary is one line of text, such as \"{id}: {name}\"".to_owned());
    }
    let mut names = Vec::new();
    for field in fields.iter().filter(|field| !field.is_skipped) {
        names.push(field.label());
    }
    let mentions = summary::split(template, |_| None, Some)
        .ok_or("this summary has an unmatched brace; write `{{` or `}}` for a brace itself")?;
    for name in mentions.into_iter().flatten() {
        if !names.iter().any(|known| known == name) {
            let (ty, names) = (&input.name, names.join("}`, `{"));
            return Err(format!(
                "`{ty}` has no described field `{name}`; write one of `{{{names}}}`"
            ));
        }
    }
    Ok(())
}
