//! The parameters of `#[linkage::linkage]`: against each other, and against the target.

use syn::LitStr;

use crate::errors::Errors;
use crate::parse::Item;
use crate::parse::requests::{Placement, Visibility};
use crate::target::{Decoration, Role, Target};

/// Whether assembly can hold `name` in quotes, and it has none of `forbidden`.
fn is_plain(name: &LitStr, forbidden: &str) -> bool {
    let name = name.value();
    !name.is_empty()
        && name
            .chars()
            .all(|letter| letter.is_ascii_graphic() && !forbidden.contains(letter))
}

/// Refuses what is a section's name in no format.
pub fn section_syntax(section: &LitStr, errors: &mut Errors) {
    if !is_plain(section, "\"\\{};#") {
        errors.at(section, &"a section's name is printable ASCII without spaces or quotes, such as \"boot_params\"");
    }
}

pub fn parameters(placement: &Placement, errors: &mut Errors) {
    if let Some(section) = &placement.section {
        section_syntax(&section.value, errors);
    }
    match (&placement.name, &placement.visibility) {
        (Some(name), _) if !is_plain(&name.value, "\"\\{};") => {
            errors.at(&name.value, &"a symbol is printable ASCII without spaces, quotes, braces, `;` or `\\`, such as \"plugin_entry\"");
        }
        (Some(name), _) if !placement.is_vouched => {
            errors.at(&name.word, &"`name` can replace any symbol in the program; add `unsafe` to vouch that this one is yours to define");
        }
        (None, Some(visibility)) => {
            errors.at(
                &visibility.word,
                &"`visibility` applies to a named symbol; add `unsafe, name = \"…\"`",
            );
        }
        (Some(_), Some(visibility))
            if placement.weak.is_some() && visibility.value != Visibility::Hidden =>
        {
            errors.at(&visibility.word, &"rustc cannot export a weak symbol; remove `visibility`, and export a function that uses this");
        }
        _ => {}
    }
    let mut places = ["section", "ram", "noinit"]
        .into_iter()
        .filter_map(|name| placement.word(name));
    if let (Some(first), Some(second)) = (places.next(), places.next()) {
        errors.at(
            second,
            &format!("`{first}` and `{second}` each choose the item's section; remove one"),
        );
    }
    if let (Some(word), Some(_)) = (&placement.noinit, &placement.weak) {
        errors.at(
            word,
            &"an override would not keep its value over a reset; remove `noinit` or `weak`",
        );
    }
    if let Some(generic) = &placement.generic {
        if let Some(word) = placement.word("used align name visibility weak noinit") {
            errors.at(word, &format!("`{word}` needs one symbol, and `generic` goes only with `section` or `ram`; remove one"));
        } else if placement.word("section ram").is_none() {
            errors.at(
                generic,
                &"`generic` places every instance of a function; add `section = \"…\"` or `ram`",
            );
        }
    }
    if let (Some(_), Some(align)) = (&placement.weak, &placement.align) {
        errors.at(&align.word, &"an override would not have this alignment; remove `align`, or put `#[repr(align(…))]` on the type");
    }
}

pub fn for_target(target: &Target, placement: &Placement, item: &Item, errors: &mut Errors) {
    if let Some(word) = placement
        .word("ram noinit")
        .filter(|_| !target.runs_from_flash)
    {
        errors.at(word, &format!("`{word}` is for firmware that runs from flash, and means nothing on this target; leave it out with `cfg_attr`"));
    }
    if let Some(section) = &placement.section {
        match target.format.role(&section.value.value()) {
            _ if !target.has_sections => errors.at(
                &section.value,
                &"this target has no sections; leave `section` out for it with `cfg_attr`",
            ),
            Err(reason) => errors.at(&section.value, &reason),
            Ok(role) => {
                if let Some(reason) =
                    danger(target, placement, role, item).filter(|_| !placement.is_vouched)
                {
                    let message = format!(
                        "{reason}; choose another section, or add `unsafe` to vouch for this one"
                    );
                    errors.at(&section.value, &message);
                }
            }
        }
    }
    if let (Item::Function(function), Some(name)) = (item, &placement.name) {
        // rustc spells an exported function's symbol, and we spell the others.
        let is_jump = placement.align.is_some() && placement.section.is_some();
        let is_ours = placement.weak.is_some() || placement.visibility() == Visibility::Hidden;
        match target.format.decoration(&function.abi_name()) {
            Decoration::ArgumentBytes if !is_jump => {}
            Decoration::ArgumentBytes | Decoration::Other if is_jump || is_ours => {
                errors.at(&name.word, &"with these parameters the symbol cannot be decorated as C does for this ABI; make the function `extern \"C\"`");
            }
            _ => {}
        }
    }
    let largest = target.format.largest_alignment();
    if let Some(align) = placement
        .align
        .as_ref()
        .filter(|align| align.value > largest)
    {
        errors.at(
            &align.word,
            &format!(
                "this target's loader aligns an image to only {largest} bytes; use that or less"
            ),
        );
    }
    if placement.weak.is_some() && !target.has_weak_symbols {
        if let Some(name) = &placement.name {
            errors.at(&name.word, &"this target has no weak symbols, so a `weak` item cannot have a `name`; leave that out with `cfg_attr`");
        }
    } else if !target.has_assembler {
        let align = placement
            .word("align")
            .filter(|_| matches!(item, Item::Function(_)));
        let visibility = placement
            .word("visibility")
            .filter(|_| placement.visibility() != Visibility::Default);
        for word in [align, visibility].into_iter().flatten() {
            errors.at(word, &format!("here `{word}` needs assembly, which is not stable for this target; leave it out with `cfg_attr`"));
        }
    }
}

/// What could go wrong with `item` in a section of this role. What depends on its type is left to rustc.
fn danger(target: &Target, placement: &Placement, role: Role, item: &Item) -> Option<&'static str> {
    match (role, item) {
        (Role::Reserved, _) => {
            Some("the loader or toolchain gives this section a meaning that the item could break")
        }
        (
            Role::Code | Role::Custom | Role::CustomUnfilled | Role::CustomInText,
            Item::Function(_),
        ) => None,
        (_, Item::Function(_)) => {
            Some("this section holds data, so a function in it may not be executable")
        }
        (Role::Code, _) => {
            Some("this section holds code, and data in it may be unreadable or make it writable")
        }
        (Role::ReadOnly | Role::CustomInText, Item::Static(item)) if item.mutability.is_some() => {
            Some("this section is read-only, so writing to the static would fault")
        }
        (Role::ReadOnly, _) if placement.weak.is_some() && !target.has_weak_symbols => Some(
            "on this target an override is written over the default, and this section is read-only",
        ),
        _ => None,
    }
}
