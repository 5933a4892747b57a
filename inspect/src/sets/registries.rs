//! Finds the records of each registry that is named by a type, in the table that they all share.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use linkage::format::{RegistryDescriptor, RegistryTag};

use super::storage::Storage;
use crate::budget::Budget;
use crate::memory::{Memory, require};
use crate::{Result, Set, limits};

/// Reads the tag at `address`.
pub(super) fn tag(memory: &dyn Memory, address: u64) -> Result<RegistryTag> {
    let bytes = require(memory, address, size_of::<RegistryTag>() as u64)?;
    Ok(bytes.first_chunk().copied().unwrap_or_default())
}

/// Takes the tables out of `sets`, and gives each registry its records.
pub(super) fn resolve(memory: &dyn Memory, sets: &mut Vec<Set>) -> Result<()> {
    let is_table = |set: &mut Set| set.tag == Some(RegistryDescriptor::TABLE);
    let mut tables: Vec<_> = sets.extract_if(.., is_table).collect();
    // Each crate that submits a value may describe its image's table.
    let mut seen = HashSet::new();
    tables.retain(|table| seen.insert(table.storage.clone()));

    let (mut by_tag, mut budget) = (HashMap::<_, Vec<_>>::new(), Budget::new(limits::ENTRIES));
    let mut unreadable = None;
    for table in tables {
        if !matches!(table.storage, Storage::Linked(_)) {
            unreadable = Some(table.storage);
            continue;
        }
        let slots = table.slots()?;
        budget.spend(slots.len() as u64)?;
        for record in slots.addresses() {
            by_tag.entry(tag(memory, record)?).or_default().push(record);
        }
    }
    let by_tag: HashMap<_, Arc<[u64]>> = by_tag
        .into_iter()
        .map(|(tag, records)| (tag, records.into()))
        .collect();
    for set in sets {
        if let Some(tag) = set.tag {
            let records = || Storage::Tagged(by_tag.get(&tag).cloned().unwrap_or_default());
            set.storage = unreadable.clone().unwrap_or_else(records);
        }
    }
    Ok(())
}
