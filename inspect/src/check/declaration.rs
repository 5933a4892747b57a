//! A set's descriptor, read before linking.

use std::collections::BTreeSet;
use std::mem::offset_of;

use linkage::format::{
    Descriptor, Kind, MAGIC, Origin, REGISTRY_VERSION, RegistryDescriptor, RegistryTag, Source,
    Text,
};
use memchr::memmem;

use super::relocatable::{Place, Relocatable, Target};
use crate::record::Words;
use crate::{Error, Image, Result, Set};

/// A set, or a table of init or fini functions.
pub(super) struct Declaration {
    pub kind: Kind,
    pub path: String,
    package: String,
    package_version: String,
    /// The section that holds its entries in object files.
    pub section: String,
    /// The size of an entry or a record.
    pub stride: u64,
    /// The offset in a record of its origin, which says where the entry was written.
    origin: u64,
    /// For a registry that is named by a type, what its records start with. Only they show its section.
    pub tag: Option<RegistryTag>,
}

impl Declaration {
    pub fn all_in(object: &Relocatable) -> Result<Vec<Self>> {
        let mut declarations = Vec::new();
        for (start, section) in object.sections() {
            for offset in memmem::find_iter(section.bytes, &MAGIC) {
                declarations.extend(Self::at(object, start.plus(offset as u64))?);
            }
        }
        Ok(declarations)
    }

    fn at(object: &Relocatable, start: Place) -> Result<Option<Self>> {
        let field = |offset| start.plus(Descriptor::place(object.abi, offset) as u64);
        let this = object.pointer(field(offset_of!(Descriptor, this)));
        if !matches!(this, Some(Target::Here { place, .. }) if place == start) {
            return Ok(None);
        }
        let version = object.number(field(offset_of!(Descriptor, version)), 1);
        if let Some(version) = version.filter(|&version| version > REGISTRY_VERSION.into()) {
            let version = version as u32;
            return Err(Error::TooNew { version });
        }
        let tag = tag_at(object, field(size_of::<Descriptor>()))
            .filter(|_| version == Some(REGISTRY_VERSION.into()));
        let bound = object.pointer(field(offset_of!(Descriptor, bounds.start)));
        if bound.is_none() && tag.is_none_or(|tag| tag == RegistryDescriptor::TABLE) {
            return Err(Error::FilledAtRunTime("entries".to_owned()));
        }

        let word = |offset| object.word(field(offset));
        let text = |offset| {
            let len = word(offset + offset_of!(Text, len))?;
            let bytes = object.pointee(field(offset + offset_of!(Text, start)), len)?;
            Some(String::from_utf8_lossy(bytes.get(..len.min(LONGEST_NAME) as usize)?).into_owned())
        };
        let read = || {
            let kind = Kind::from_number(word(offset_of!(Descriptor, kind))?)?;
            let stride = match kind {
                Kind::Set => word(offset_of!(Descriptor, element_size)),
                _ => word(offset_of!(Descriptor, record.size)),
            };
            Some(Self {
                kind,
                path: text(offset_of!(Descriptor, path))?,
                package: text(offset_of!(Descriptor, package))?,
                package_version: text(offset_of!(Descriptor, package_version))?,
                section: bound.map_or(Some(String::new()), |bound| {
                    section_starting_at(object, bound)
                })?,
                stride: stride.filter(|&stride| stride > 0)?,
                origin: word(offset_of!(Descriptor, record.origin))?,
                tag,
            })
        };
        read()
            .map(Some)
            .ok_or_else(|| Error::damaged("a descriptor is malformed"))
    }

    /// The module path and name in the record at `record`.
    pub fn path_of_record(&self, object: &Relocatable, record: Place) -> Option<String> {
        let field = |offset| {
            record
                .plus(self.origin)
                .plus(Origin::place(object.abi, offset) as u64)
        };
        let len = object.number(field(offset_of!(Origin, text_len)), size_of::<u32>() as u64)?;
        let text = object.pointee(field(offset_of!(Origin, text)), len.min(LONGEST_NAME))?;
        let Source { module, name, .. } = Source::new(text, 0, 0, 0);
        Some([module, name].map(String::from_utf8_lossy).join("::"))
    }

    /// The address of each entry or record that `image` has. `linked` is all that it has descriptors of.
    pub fn addresses_in(&self, image: &Image, linked: &[Set]) -> Result<BTreeSet<u64>> {
        let mut same = linked.iter().filter(|set| self.is(set)).peekable();
        let mut addresses = BTreeSet::new();
        if same.peek().is_some() {
            for set in same {
                addresses.extend(set.slots()?.addresses());
            }
            return Ok(addresses);
        }
        // The descriptor may be in an archive's member that was left out, when the entries are not.
        let sections = match image.dump_section(self.section.trim_end_matches("$b")) {
            Err(Error::NotFound { .. }) => Vec::new(),
            sections => sections?,
        };
        for section in sections {
            let count = section.contents.bytes.len() as u64 / self.stride;
            let start = section.address.unwrap_or_default();
            addresses.extend((0..count).map(|index| start.wrapping_add(index * self.stride)));
        }
        Ok(addresses)
    }

    fn is(&self, set: &Set) -> bool {
        (self.kind, &self.path, &self.package, &self.package_version)
            == (set.kind, &set.path, &set.package, &set.package_version)
    }
}

pub(super) fn tag_at(object: &Relocatable, place: Place) -> Option<RegistryTag> {
    let bytes = object.bytes(place, size_of::<RegistryTag>() as u64)?;
    bytes.first_chunk().copied()
}

/// Many records can point at one long text, so what is copied out of it is bounded.
const LONGEST_NAME: u64 = 1024;

/// The linker supplies the bound on ELF and Mach-O. On COFF it is a marker in the section before.
fn section_starting_at(object: &Relocatable, bound: Target) -> Option<String> {
    match bound {
        Target::Elsewhere(symbol) => {
            let name = symbol.strip_prefix("__start_");
            name.or(symbol.strip_prefix("section$start$__DATA$"))
                .map(str::to_owned)
        }
        Target::Here { place, .. } => {
            let group = object.section(place)?.name.strip_suffix("$a")?;
            Some(format!("{group}$b"))
        }
    }
}
