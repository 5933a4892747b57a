//! Sections, by name. Sets need none: only notes and raw dumps do.

use std::borrow::Cow;
use std::ops::Range;

use linkage::format::{COFF_NOTES, ELF_NOTES, MACHO_NOTES};
use object::{Object, ObjectSection, SectionFlags, elf};

use super::names::Names;
use super::{Format, Image, segments};
use crate::budget::Budget;
use crate::memory::require;
use crate::value::{Raw, Strings};
use crate::{Error, Notes, Result, limits};

/// A PE image keeps this many bytes of a section's name.
const PE_NAME_LEN: usize = 8;

pub struct Section {
    name: Range<usize>,
    /// Mach-O's segment name.
    segment: Range<usize>,
    /// `None` unless it is loaded.
    address: Option<u64>,
    size: u64,
    stored: Range<usize>,
}

/// The contents of a section.
#[derive(Clone, Debug)]
pub struct SectionDump<'a> {
    /// Its link-time address, if it is loaded.
    pub address: Option<u64>,
    /// Its bytes and pointers.
    pub contents: Raw<'a>,
}

pub fn read(file: &object::File, bytes: &[u8]) -> Result<Vec<Section>> {
    let mut names = Names::new(bytes);
    let read = |section: object::Section| {
        let (offset, size) = section.file_range().unwrap_or_default();
        let is_loaded = match section.flags() {
            // `.tbss` has an address but takes no room there: the bytes belong to the sections after it.
            SectionFlags::Elf { sh_flags, .. } => {
                sh_flags.contains(elf::SHF_ALLOC) && (size > 0 || !sh_flags.contains(elf::SHF_TLS))
            }
            _ => true,
        };
        Ok(Section {
            name: names.place(section.name_bytes()?)?,
            segment: names.place(section.segment_name_bytes()?.unwrap_or_default())?,
            address: is_loaded.then(|| section.address()),
            size: section.size(),
            stored: segments::file_range(offset, size, bytes.len())?,
        })
    };
    file.sections().map(read).collect()
}

impl Image {
    /// Its weak defaults, overrides, vectors and summaries.
    pub fn notes(&self) -> Result<Notes> {
        Notes::parse(self.note_sections())
    }

    pub(super) fn note_sections(&self) -> impl Iterator<Item = &[u8]> {
        let name = match self.format {
            Format::Elf => ELF_NOTES,
            Format::Pe => COFF_NOTES,
            Format::MachO => MACHO_NOTES,
        };
        self.sections_named(name)
            .map(|section| &self.bytes[section.stored.clone()])
    }

    /// Whether it has a loaded section that only firmware with sets has: the one that checks the linker script, or
    /// the one that the manual's line for a script makes.
    ///
    /// A call of `run_init` makes them too, so where there are symbols, one must be an entry's.
    pub(super) fn has_sets_in_flash(&self) -> bool {
        let mut telling = ["linkage_sections_are_sorted", ".linkage"]
            .into_iter()
            .flat_map(|name| self.sections_named(name));
        let has_entry = |section: &Section| {
            let name = &self.bytes[section.name.clone()];
            let is_ours = name.starts_with(b"linkage_") || name == b".linkage";
            section.address.is_some_and(|start| {
                is_ours
                    && self
                        .symbols()
                        .any_within(start..start.saturating_add(section.size))
            })
        };
        telling.any(|section| section.size > 0)
            && (!self.has_local_symbols() || self.sections.iter().any(has_entry))
    }

    /// Every section called `name`; a linker may make several. Mach-O's may be written `SEGMENT,name`.
    pub fn dump_section(&self, name: &str) -> Result<Vec<SectionDump<'_>>> {
        let (mut size, mut budget) = (Budget::new(limits::SECTION), Budget::new(limits::SET));
        let dump = |section: &Section| {
            size.spend(section.size.max(section.stored.len() as u64))?;
            let contents = match section.address {
                Some(address) => {
                    let bytes = require(self, address, section.size)?;
                    Raw::resolve(self, address, bytes, Strings::Terminated, &mut budget)?
                }
                None => Raw {
                    bytes: Cow::Borrowed(&self.bytes[section.stored.clone()]),
                    pointers: Vec::new(),
                },
            };
            Ok(SectionDump {
                address: section.address,
                contents,
            })
        };
        let dumps = self
            .sections_named(name)
            .map(dump)
            .collect::<Result<Vec<_>>>()?;
        if dumps.is_empty() {
            return Err(Error::NotFound {
                what: "section",
                name: name.to_owned(),
                known: self.section_names()?,
            });
        }
        Ok(dumps)
    }

    /// The names of its sections, sorted.
    pub fn section_names(&self) -> Result<Vec<String>> {
        let mut budget = Budget::new(limits::METADATA);
        let mut names = Vec::new();
        for Section { name, .. } in self
            .sections
            .iter()
            .filter(|section| !section.name.is_empty())
        {
            budget.spend_bytes((size_of::<String>() + name.len()) as u64)?;
            names.push(String::from_utf8_lossy(&self.bytes[name.clone()]).into_owned());
        }
        names.sort();
        names.dedup();
        Ok(names)
    }

    fn sections_named(&self, wanted: &str) -> impl Iterator<Item = &Section> {
        let (segment, wanted) = match wanted.split_once(',') {
            Some((segment, name)) if self.format == Format::MachO => {
                (Some(segment.as_bytes()), name.as_bytes())
            }
            _ => (None, wanted.as_bytes()),
        };
        self.sections.iter().filter(move |section| {
            let name = &self.bytes[section.name.clone()];
            let is_cut =
                self.format == Format::Pe && name.len() == PE_NAME_LEN && wanted.starts_with(name);
            (name == wanted || is_cut)
                && segment.is_none_or(|segment| *segment == self.bytes[section.segment.clone()])
        })
    }
}
