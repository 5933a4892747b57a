//! Registrations that a Rust `dylib` hides from their declaration.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::offset_of;

use linkage::format::Presence;
use object::{Architecture, Object, ObjectSection, ObjectSymbol};

use super::registry::Registry;
use super::report::{Loss, crate_of};
use super::{Cause, Missing};
use crate::origin::is_bound;
use crate::record::Record;
use crate::{Catalog, Format, Image, Memory, Result, Symbol, presence};

/// The entries and overrides whose declarations are in a Rust `dylib`. The link refuses them wherever Rust has
/// an assembler, which leaves other CPUs, and entries that are written in C.
pub(super) fn missing(
    image: &Image,
    catalog: &Catalog,
    registry: &Registry,
) -> Result<Vec<Missing>> {
    let file = object::File::parse(image.bytes())?;
    let mut imports = file
        .dynamic_symbols()
        .filter(|symbol| symbol.is_undefined());
    if image.format() != Format::Elf
        || !imports.any(|symbol| symbol.name().is_ok_and(is_rust_symbol))
    {
        return Ok(Vec::new());
    }
    let mut lost = BTreeMap::<_, Vec<_>>::new();
    let notes = image.notes()?;
    let vectors = notes.vector_tables.iter().flat_map(|table| &table.vectors);
    let declared: HashSet<_> = notes
        .defaults
        .iter()
        .map(|default| &default.id)
        .chain(vectors)
        .collect();
    for each in notes
        .overrides
        .iter()
        .filter(|each| is_identity(&each.id) && !declared.contains(&each.id))
    {
        lost.entry(crate_of(&each.path))
            .or_default()
            .push(Loss::Override(each.path.clone()));
    }

    // A set that is declared here, or that `for_each_image` can find here, says where its entries start.
    let slots = catalog.sets().iter().filter_map(|set| set.slots().ok());
    let mut read: Vec<_> = slots.filter_map(|slots| slots.addresses().next()).collect();
    if let Some(notes) = file.section_by_name(".note.linkage") {
        for address in presence::in_notes(image.abi(), notes.address(), notes.data()?) {
            read.push(
                Record::<Presence>::read(image, address)?.word(offset_of!(Presence, bounds.start)),
            );
        }
    }
    read.sort_unstable();
    let paths: HashMap<_, _> = registry.sets_by_section().collect();
    let (mut stranded, mut named) = (HashMap::new(), HashSet::new());
    for section in file.sections().filter(|section| section.size() > 0) {
        let name = section.name()?;
        let first = read.get(read.partition_point(|&address| address < section.address()));
        if first.is_some_and(|address| address - section.address() < section.size()) {
            named.insert(name);
        } else if paths.contains_key(name)
            || name
                .strip_prefix("linkage_")
                .and_then(|rest| rest.strip_suffix("_data"))
                .is_some_and(is_identity)
        {
            let path = paths.get(name).map_or_else(
                || format!("the set in the section {name}"),
                |&path| path.to_owned(),
            );
            stranded.insert(section.index(), (name, path));
        }
    }
    // mold 1.10 may make two sections of one name.
    stranded.retain(|_, (name, _)| !named.contains(name));
    // Where the link would have refused a Rust entry, one that is there belongs to a `per_image` set.
    let link_refuses = has_assembler(file.architecture());
    let mut unnamed = if link_refuses {
        HashMap::new()
    } else {
        stranded.clone()
    };
    for symbol in file.symbols().filter(|symbol| symbol.size() > 0) {
        let Some((section, (_, set))) = symbol
            .section_index()
            .and_then(|index| stranded.get_key_value(&index))
        else {
            continue;
        };
        let name = Symbol::new(symbol.name_bytes()?, 0).name;
        if !(is_bound(&name) || link_refuses && symbol.name().is_ok_and(is_rust_symbol)) {
            unnamed.remove(section);
            lost.entry(crate_of(&name))
                .or_default()
                .push(Loss::Entry { set: set.clone() });
        }
    }
    for (_, set) in unnamed.into_values() {
        lost.entry("?".to_owned())
            .or_default()
            .push(Loss::Entry { set });
    }
    Ok(lost
        .into_iter()
        .map(|(name, lost)| Missing::of_crate(name, lost, Cause::AcrossDylib))
        .collect())
}

/// Whether Rust 1.89 has stable assembly for it.
fn has_assembler(architecture: Architecture) -> bool {
    use Architecture::*;
    matches!(
        architecture,
        I386 | X86_64 | X86_64_X32 | Arm | Aarch64 | Riscv32 | Riscv64 | LoongArch64 | S390x
    )
}

fn is_identity(text: &str) -> bool {
    text.len() == 10
        && text
            .bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'z'))
}

/// C++ names look like Rust's older ones, but for the hash.
fn is_rust_symbol(symbol: &str) -> bool {
    rustc_demangle::try_demangle(symbol)
        .is_ok_and(|name| symbol.starts_with("_R") || name.to_string() != format!("{name:#}"))
}
