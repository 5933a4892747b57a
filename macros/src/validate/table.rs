//! What `vector_table!` needs of a table.

use super::placement::section_syntax;
use crate::errors::Errors;
use crate::parse::table::Table;
use crate::target::Target;

pub fn check(table: &Table, errors: &mut Errors) {
    if table.unsafety.is_none() {
        errors.at(&table.keyword, &"write `unsafe mod`, to vouch that no vector preempts itself or runs on two cores at once");
    }
    match &table.section {
        Some(section) => section_syntax(section, errors),
        None => errors.at(&table.name, &"a table needs one `#[section = \"…\"]`, which the linker script puts where the CPU looks"),
    }
    for (index, slot) in table.slots.iter().enumerate() {
        let mut attributes = slot.attributes.clone();
        attributes.remove("doc");
        if let Some(attribute) = attributes.0.first() {
            errors.at(attribute, &"a slot takes only doc comments, as its position is its meaning; put `cfg` on the whole table");
        }
        let Some(name) = &slot.vector else { continue };
        if table.slots[..index]
            .iter()
            .any(|earlier| earlier.vector == slot.vector)
        {
            errors.at(
                name,
                &format!("`{name}` is in this table twice; give each slot its own name, or `_`"),
            );
        } else if name == "VECTORS" || !name.to_string().is_ascii() {
            errors.at(name, &"a vector's name is its symbol: use ASCII, and not `VECTORS`, which names the table");
        }
    }
}

/// Why the target cannot have the table. That is reported within the table's module, which a `cfg` may remove.
pub fn for_target(target: &Target, table: &Table) -> Errors {
    let mut errors = Errors::default();
    if !target.has_vector_tables() {
        errors.at(
            &table.name,
            &"a vector table needs an ELF target with stable assembly; put it behind `cfg`",
        );
    }
    errors
}
