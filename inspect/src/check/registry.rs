//! Everything that a group of object files registers.

use std::collections::{BTreeMap, HashMap};

use linkage::format::{Kind, RegistryDescriptor};

use super::Error;
use super::archive::{self, Member};
use super::declaration::{Declaration, tag_at};
use super::matching::{self, Candidate};
use super::relocatable::{Place, Relocatable};
use crate::budget::Budget;
use crate::notes::Override;
use crate::{Image, Notes, Set, limits};

/// The crate that an object file belongs to, as a number that the caller chooses.
pub(super) type Owner = usize;

/// What is known of a crate's part in a binary.
#[derive(Clone, Copy)]
pub(super) enum Evidence<'a> {
    Absent,
    Present,
    LookIn(&'a Image),
}

/// One registration that a binary lacks.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Loss {
    Entry { set: String },
    Init(String),
    Fini(String),
    Override(String),
}

/// Each key is the crates that its losses may be from; nearly always one.
pub(super) type Losses = BTreeMap<Vec<Owner>, Vec<Loss>>;

pub(super) struct Registry<'a> {
    objects: Vec<(Owner, Relocatable<'a>)>,
    /// Each set, with the object and place of each of its entries.
    sets: Vec<(Declaration, Vec<(usize, Place)>)>,
    overrides: Vec<(Owner, Override)>,
}

impl<'a> Registry<'a> {
    pub fn collect(members: impl Iterator<Item = (Owner, &'a Member)>) -> Result<Self, Error> {
        let members: Vec<_> = members.collect();
        let mut registry = Self {
            objects: Vec::new(),
            sets: Vec::new(),
            overrides: Vec::new(),
        };
        for &(owner, member) in &members {
            registry
                .add_object(owner, member)
                .map_err(Error::binary(&member.archive))?;
        }

        let (mut set_by_section, mut set_by_tag) = (HashMap::new(), HashMap::new());
        for (index, (set, _)) in registry.sets.iter().enumerate() {
            match set.tag.filter(|tag| *tag != RegistryDescriptor::TABLE) {
                Some(tag) => set_by_tag.entry(tag).or_insert(index),
                None => set_by_section.entry(set.section.clone()).or_insert(index),
            };
        }
        let mut budget = Budget::new(limits::ENTRIES);
        for (index, (_, object)) in registry.objects.iter().enumerate() {
            for (start, section) in object.sections() {
                let Some(&set) = set_by_section.get(section.name) else {
                    continue;
                };
                let Declaration { stride, tag, .. } = registry.sets[set].0;
                let count = section.bytes.len() as u64 / stride;
                budget
                    .spend(count)
                    .map_err(Error::binary(&members[index].1.archive))?;
                for place in (0..count).map(|entry| start.plus(entry * stride)) {
                    // The records of all types' registries share a section.
                    let owner = match tag {
                        Some(_) => tag_at(object, place).and_then(|tag| set_by_tag.get(&tag)),
                        None => Some(&set),
                    };
                    if let Some(&owner) = owner {
                        let (declaration, entries) = &mut registry.sets[owner];
                        if entries.is_empty() {
                            section.name.clone_into(&mut declaration.section);
                        }
                        entries.push((index, place));
                    }
                }
            }
        }
        registry.sets.retain(|(_, entries)| !entries.is_empty());
        Ok(registry)
    }

    fn add_object(&mut self, owner: Owner, member: &'a Member) -> crate::Result<()> {
        let object = Relocatable::parse(&member.bytes)?;
        let declarations = Declaration::all_in(&object)?.into_iter();
        self.sets.extend(declarations.map(|set| (set, Vec::new())));
        let sections = object.sections().map(|(_, section)| section);
        let notes = sections.filter(|section| archive::is_notes(section.name));
        let overrides = Notes::parse(notes.map(|section| section.bytes))?.overrides;
        self.overrides
            .extend(overrides.into_iter().map(|each| (owner, each)));
        self.objects.push((owner, object));
        Ok(())
    }

    /// How many registrations there are.
    pub fn len(&self) -> usize {
        self.overrides.len()
            + self
                .sets
                .iter()
                .map(|(_, entries)| entries.len())
                .sum::<usize>()
    }

    /// What the binary lacks. Every `LookIn` is of the same image.
    pub fn losses<'i>(&self, evidence: impl Fn(Owner) -> Evidence<'i>) -> crate::Result<Losses> {
        let image = self
            .objects
            .iter()
            .find_map(|(owner, _)| match evidence(*owner) {
                Evidence::LookIn(image) => Some(image),
                _ => None,
            });
        let linked = image.map(|image| Set::all_at(image, image.descriptor_candidates()));
        let linked = linked.transpose()?.unwrap_or_default();
        let mut losses = Losses::new();

        for (set, entries) in &self.sets {
            let mut sought = Vec::new();
            for &(object, place) in entries {
                let (owner, object) = &self.objects[object];
                let candidate = Candidate {
                    owner: *owner,
                    object,
                    place,
                };
                match evidence(*owner) {
                    Evidence::Absent => losses
                        .entry(vec![*owner])
                        .or_default()
                        .push(loss(set, &candidate)),
                    Evidence::Present => {}
                    Evidence::LookIn(_) => sought.push(candidate),
                }
            }
            let Some(image) = image.filter(|_| !sought.is_empty()) else {
                continue;
            };
            let held = set.addresses_in(image, &linked)?;
            for shortfall in matching::shortfalls(&sought, set.stride, image, &held) {
                let mut owners: Vec<_> = shortfall.alike.iter().map(|each| each.owner).collect();
                if shortfall.count == owners.len() {
                    for each in shortfall.alike {
                        losses
                            .entry(vec![each.owner])
                            .or_default()
                            .push(loss(set, each));
                    }
                } else {
                    owners.sort_unstable();
                    owners.dedup();
                    let lost = shortfall.alike[..shortfall.count]
                        .iter()
                        .map(|each| loss(set, each));
                    losses.entry(owners).or_default().extend(lost);
                }
            }
        }

        let held = image
            .filter(|_| !self.overrides.is_empty())
            .map(held_overrides);
        let held = held.transpose()?.unwrap_or_default();
        for (owner, each) in &self.overrides {
            let is_lost = match evidence(*owner) {
                Evidence::Absent => true,
                Evidence::Present => false,
                Evidence::LookIn(_) => held.binary_search(each).is_err(),
            };
            if is_lost {
                losses
                    .entry(vec![*owner])
                    .or_default()
                    .push(Loss::Override(each.path.clone()));
            }
        }
        Ok(losses)
    }
}

fn loss(set: &Declaration, entry: &Candidate) -> Loss {
    let path = || {
        set.path_of_record(entry.object, entry.place)
            .unwrap_or_else(|| "?".to_owned())
    };
    match set.kind {
        Kind::Init => Loss::Init(path()),
        Kind::Fini => Loss::Fini(path()),
        _ => Loss::Entry {
            set: set.path.clone(),
        },
    }
}

fn held_overrides(image: &Image) -> crate::Result<Vec<Override>> {
    if image.section_names()?.is_empty() {
        return Err(crate::Error::Unsupported(
            "without section headers its overrides cannot be found; check it before they are removed".to_owned(),
        ));
    }
    Ok(image.notes()?.overrides)
}
