//! What a descriptor says of its set.

use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;

use linkage::format::{
    Descriptor, HEAD, Kind, MAGIC, Presence, REGISTRY_VERSION, RegistryDescriptor, RegistryTag,
    VERSION, unloaded,
};

use super::registries;
use super::storage::{self, Storage};
use super::unloaded::{Flattened, Origins, Unloaded};
use crate::budget::Budget;
use crate::memory::Memory;
use crate::record::{Record, Words};
use crate::types::Types;
use crate::{Error, Result, limits};

/// A set of any kind, or a table of init or fini functions.
#[derive(Clone, Debug)]
pub struct Set {
    /// The address of its descriptor. In firmware, where that has none, it is a number that no other set has.
    pub address: u64,
    /// What it is.
    pub kind: Kind,
    /// Its module path and name.
    pub path: String,
    /// The package that declares it.
    pub package: String,
    /// That package's version.
    pub package_version: String,
    /// The element type, as the declaration spells it.
    pub element_name: String,
    /// The element's size.
    pub element_size: u64,
    /// The element's alignment.
    pub element_align: u64,
    element: u64,
    pub(crate) records: Option<RecordShape>,
    pub(crate) storage: Storage,
    /// For a registry that is named by a type, what its records start with.
    pub(crate) tag: Option<RegistryTag>,
    /// In firmware, what is not in memory: its descriptions, and the origins of all records.
    pub(crate) unloaded: Option<(Arc<Flattened>, Arc<Origins>)>,
}

/// What the records of an ordered set or a map look like.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RecordShape {
    pub size: u64,
    pub key_type: u64,
    pub key: u64,
    pub value: u64,
    pub origin: u64,
}

impl Set {
    /// Reads the descriptor at `address`. `None` means that there is none, whatever the bytes look like.
    pub fn at(memory: &dyn Memory, address: u64) -> Result<Option<Self>> {
        Self::read(memory, address, &mut Budget::new(limits::METADATA))
    }

    /// Reads the set that the [`Presence`] at `address` announces, with the entries of that record's image.
    pub fn present_at(memory: &dyn Memory, address: u64) -> Result<Self> {
        let presence = Record::<Presence>::read(memory, address)?;
        let mut set = Self::at(memory, presence.word(offset_of!(Presence, descriptor)))?
            .ok_or_else(|| Error::damaged("a presence record leads to no descriptor"))?;
        let bounds = presence.address_of(offset_of!(Presence, bounds));
        set.storage = Storage::read(
            memory,
            bounds,
            set.stride(),
            &mut Budget::new(limits::METADATA),
        )?;
        Ok(set)
    }

    /// Reads the descriptors among `candidates`, which must be all those of one image.
    pub(crate) fn all_at(
        memory: &dyn Memory,
        candidates: impl IntoIterator<Item = u64>,
    ) -> Result<Vec<Self>> {
        Self::all_with_notes(memory, candidates, Unloaded::default())
    }

    /// The same, and those in a firmware's `notes`.
    pub(crate) fn all_with_notes(
        memory: &dyn Memory,
        candidates: impl IntoIterator<Item = u64>,
        notes: Unloaded,
    ) -> Result<Vec<Self>> {
        let (mut sets, mut budget) = (Vec::new(), Budget::new(limits::METADATA));
        for address in candidates {
            sets.extend(Self::read(memory, address, &mut budget)?);
        }
        let origins = Arc::new(notes.origins);
        for table in notes.tables {
            let mut set = Self::read(&table.description, unloaded::DESCRIPTOR as u64, &mut budget)?
                .ok_or_else(|| Error::damaged("a table's note has no descriptor"))?;
            if set.storage == Storage::RunTime {
                set.storage = Storage::in_flash(table.bounds, set.stride());
            }
            set.address = table.id;
            set.unloaded = Some((Arc::new(table.description), origins.clone()));
            sets.push(set);
        }
        registries::resolve(memory, &mut sets)?;
        Ok(sets)
    }

    fn read(memory: &dyn Memory, address: u64, budget: &mut Budget) -> Result<Option<Self>> {
        let tag = match version_at(memory, address) {
            None => return Ok(None),
            Some(VERSION) => None,
            Some(REGISTRY_VERSION) => {
                let tag = address.wrapping_add(Descriptor::size(memory.abi()) as u64);
                Some(registries::tag(memory, tag)?)
            }
            Some(version @ (0 | unloaded::VERSION)) => {
                return Err(Error::damaged(format!(
                    "a descriptor has version {version}"
                )));
            }
            Some(version) => {
                return Err(Error::TooNew {
                    version: version.into(),
                });
            }
        };
        budget.spend_bytes(size_of::<Self>() as u64)?;
        let descriptor = Record::<Descriptor>::read(memory, address)?;
        let kind = Kind::from_number(descriptor.word(offset_of!(Descriptor, kind)))
            .ok_or_else(|| Error::damaged("a descriptor is of no known kind"))?;
        let mut set = Self {
            address,
            kind,
            path: descriptor.text(offset_of!(Descriptor, path), budget)?,
            package: descriptor.text(offset_of!(Descriptor, package), budget)?,
            package_version: descriptor.text(offset_of!(Descriptor, package_version), budget)?,
            element_name: descriptor.text(offset_of!(Descriptor, element_name), budget)?,
            element_size: descriptor.word(offset_of!(Descriptor, element_size)),
            element_align: descriptor.word(offset_of!(Descriptor, element_align)),
            element: descriptor.word(offset_of!(Descriptor, element)),
            records: (kind != Kind::Set).then(|| RecordShape {
                size: descriptor.word(offset_of!(Descriptor, record.size)),
                key_type: descriptor.word(offset_of!(Descriptor, key)),
                key: descriptor.word(offset_of!(Descriptor, record.key)),
                value: descriptor.word(offset_of!(Descriptor, record.value)),
                origin: descriptor.word(offset_of!(Descriptor, record.origin)),
            }),
            storage: Storage::RunTime,
            tag,
            unloaded: None,
        };
        if set.stride() == 0 || !set.element_align.is_power_of_two() {
            return Err(Error::damaged(format!(
                "the entries of `{}` have an impossible layout",
                set.path
            )));
        }
        let bounds = descriptor.address_of(offset_of!(Descriptor, bounds));
        set.storage = match tag {
            None | Some(RegistryDescriptor::TABLE) => {
                Storage::read(memory, bounds, set.stride(), budget)?
            }
            Some(_) => {
                Storage::Mislinked("it is a type's registry, which only a whole catalog can read")
            }
        };
        Ok(Some(set))
    }

    /// Whether the element type has a description.
    pub fn is_described(&self) -> bool {
        self.element != 0
    }

    /// How many entries the set has.
    pub fn count(&self) -> Result<u64> {
        Ok(self.any_number_of_slots()?.count())
    }

    /// The description of the element type, if it has one, and of every type that it leads to.
    pub fn element_types(&self, memory: &dyn Memory) -> Result<Option<Types>> {
        if !self.is_described() {
            return Ok(None);
        }
        let types = self.types_at(memory, self.element)?;
        if types[Types::ROOT].size != self.element_size {
            return Err(Error::damaged(format!(
                "`{}` and its element type disagree on a size",
                self.path
            )));
        }
        Ok(Some(types))
    }

    /// The description that the descriptor gives `address` for.
    pub(super) fn types_at(&self, memory: &dyn Memory, address: u64) -> Result<Types> {
        match &self.unloaded {
            Some((descriptions, _)) => Types::read(&**descriptions, address),
            None => Types::read(memory, address),
        }
    }

    /// The address of each entry of a plain set, or else of each record, in the linker's order.
    pub(crate) fn slots(&self) -> Result<Slots> {
        let slots = self.any_number_of_slots()?;
        limits::ENTRIES.admit(slots.count())?;
        Ok(slots)
    }

    pub(crate) fn stride(&self) -> u64 {
        self.records
            .map_or(self.element_size, |records| records.size)
    }

    fn any_number_of_slots(&self) -> Result<Slots> {
        match &self.storage {
            Storage::Linked(runs) => Ok(Slots::Spaced(runs.clone(), self.stride())),
            Storage::Tagged(records) => Ok(Slots::Listed(records.clone())),
            Storage::RunTime => Err(Error::FilledAtRunTime(match self.kind {
                Kind::Init | Kind::Fini => "init and fini functions".to_owned(),
                _ => format!("the entries of `{}`", self.path),
            })),
            Storage::Mislinked(reason) => Err(Error::Mislinked {
                set: self.path.clone(),
                reason,
            }),
        }
    }
}

/// The version of the descriptor at `address`. Only the part that every version shares is read.
fn version_at(memory: &dyn Memory, address: u64) -> Option<u8> {
    let abi = memory.abi();
    let this = Descriptor::place(abi, offset_of!(Descriptor, this));
    let start = memory.read(address, this + abi.word_size)?;
    let head: &[u8; HEAD] = start.first_chunk()?;
    (head.starts_with(&MAGIC) && abi.word_at(&start, this)? == address)
        .then_some(head[offset_of!(Descriptor, version)])
}

/// The addresses of a set's entries or records.
#[derive(Clone)]
pub(crate) enum Slots {
    /// In up to two runs, this many bytes apart.
    Spaced([Range<u64>; 2], u64),
    Listed(Arc<[u64]>),
}

impl Slots {
    fn count(&self) -> u64 {
        match self {
            Self::Spaced([first, second], stride) => {
                (storage::size(first) / stride).saturating_add(storage::size(second) / stride)
            }
            Self::Listed(addresses) => addresses.len() as u64,
        }
    }

    pub fn len(&self) -> usize {
        self.count() as usize
    }

    pub fn address(&self, index: usize) -> u64 {
        let ([first, second], stride) = match self {
            Self::Spaced(runs, stride) => (runs, stride),
            Self::Listed(addresses) => return addresses[index],
        };
        let (index, in_first) = (index as u64, storage::size(first) / stride);
        match index.checked_sub(in_first) {
            Some(index) => second.start + index * stride,
            None => first.start + index * stride,
        }
    }

    pub fn addresses(&self) -> impl Iterator<Item = u64> {
        (0..self.len()).map(|index| self.address(index))
    }
}
