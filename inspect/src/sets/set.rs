//! What a descriptor says of its set.

use std::mem::offset_of;
use std::ops::Range;

use linkage::format::{Descriptor, HEAD, Kind, MAGIC, Presence, VERSION};

use super::storage::{self, Storage};
use crate::budget::Budget;
use crate::memory::Memory;
use crate::record::{Record, Words};
use crate::types::Types;
use crate::{Error, Result, limits};

/// A set of any kind, or a table of init or fini functions.
#[derive(Clone, Debug)]
pub struct Set {
    /// The address of its descriptor.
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

    pub(crate) fn read(
        memory: &dyn Memory,
        address: u64,
        budget: &mut Budget,
    ) -> Result<Option<Self>> {
        match version_at(memory, address) {
            None => return Ok(None),
            Some(VERSION) => budget.spend_bytes(size_of::<Self>() as u64)?,
            Some(0) => return Err(Error::damaged("a descriptor has version 0")),
            Some(version) => {
                return Err(Error::TooNew {
                    version: version.into(),
                });
            }
        }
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
        };
        if set.stride() == 0 || !set.element_align.is_power_of_two() {
            return Err(Error::damaged(format!(
                "the entries of `{}` have an impossible layout",
                set.path
            )));
        }
        let bounds = descriptor.address_of(offset_of!(Descriptor, bounds));
        set.storage = Storage::read(memory, bounds, set.stride(), budget)?;
        Ok(Some(set))
    }

    /// Whether the element type has a description.
    pub fn is_described(&self) -> bool {
        self.element != 0
    }

    /// How many entries the set has.
    pub fn count(&self) -> Result<u64> {
        let [first, second] = self
            .runs()?
            .each_ref()
            .map(|run| storage::size(run) / self.stride());
        Ok(first.saturating_add(second))
    }

    /// The description of the element type, if it has one, and of every type that it leads to.
    pub fn element_types(&self, memory: &dyn Memory) -> Result<Option<Types>> {
        if !self.is_described() {
            return Ok(None);
        }
        let types = Types::read(memory, self.element)?;
        if types[Types::ROOT].size != self.element_size {
            return Err(Error::damaged(format!(
                "`{}` and its element type disagree on a size",
                self.path
            )));
        }
        Ok(Some(types))
    }

    /// The address of each entry of a plain set, or else of each record, in the linker's order.
    pub(crate) fn slots(&self) -> Result<Slots> {
        Ok(Slots {
            len: limits::ENTRIES.admit(self.count()?)?,
            runs: self.runs()?.clone(),
            stride: self.stride(),
        })
    }

    fn stride(&self) -> u64 {
        self.records
            .map_or(self.element_size, |records| records.size)
    }

    fn runs(&self) -> Result<&[Range<u64>; 2]> {
        match &self.storage {
            Storage::Linked(runs) => Ok(runs),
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

/// Evenly spaced addresses, in up to two runs.
#[derive(Clone)]
pub(crate) struct Slots {
    pub len: usize,
    runs: [Range<u64>; 2],
    stride: u64,
}

impl Slots {
    pub fn address(&self, index: usize) -> u64 {
        let [first, second] = &self.runs;
        let (index, in_first) = (index as u64, storage::size(first) / self.stride);
        match index.checked_sub(in_first) {
            Some(index) => second.start + index * self.stride,
            None => first.start + index * self.stride,
        }
    }
}
