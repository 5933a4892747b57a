//! Follows pointers in an object file, where they are still relocations.

use std::collections::{BTreeMap, HashMap};

use object::{
    BinaryFormat, Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionFlags,
    SectionIndex, SectionKind, elf,
};

use crate::Abi;

/// A position in an object file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub section: SectionIndex,
    pub offset: u64,
}

impl Place {
    pub fn plus(self, bytes: u64) -> Self {
        let offset = self.offset.saturating_add(bytes);
        Self { offset, ..self }
    }
}

/// What a pointer leads to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Target<'a> {
    Here {
        place: Place,
        /// How many bytes from there on the linker must keep as they are.
        fixed: u64,
    },
    Elsewhere(&'a str),
}

/// A section of data.
pub(super) struct Section<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    /// What each pointer in the section leads to, by the pointer's offset.
    pub pointers: BTreeMap<u64, Target<'a>>,
}

/// The data in an object file.
pub(super) struct Relocatable<'a> {
    pub abi: Abi,
    sections: BTreeMap<usize, Section<'a>>,
    symbols: HashMap<Place, &'a str>,
}

impl<'a> Relocatable<'a> {
    pub fn parse(bytes: &'a [u8]) -> object::Result<Self> {
        let file = object::File::parse(bytes)?;
        let mut this = Self {
            abi: Abi {
                word_size: file
                    .architecture()
                    .address_size()
                    .map_or(8, |size| size.bytes().into()),
                big_endian: !file.is_little_endian(),
            },
            sections: BTreeMap::new(),
            symbols: HashMap::new(),
        };
        for section in file.sections().filter(holds_data) {
            let bytes = section.data()?;
            let mut pointers = BTreeMap::new();
            for (offset, relocation) in section.relocations() {
                let stored = offset
                    .try_into()
                    .ok()
                    .and_then(|offset| this.abi.word_at(bytes, offset));
                let stored = stored.filter(|_| relocation.has_implicit_addend());
                let addend = stored.unwrap_or(0).wrapping_add_signed(relocation.addend());
                pointers.insert(offset, resolve(&file, relocation.target(), addend)?);
            }
            let name = section.name()?;
            let parsed = Section {
                name,
                bytes,
                pointers,
            };
            this.sections.insert(section.index().0, parsed);
        }
        let is_elf = file.format() == BinaryFormat::Elf;
        for symbol in file.symbols().filter(|symbol| is_elf && symbol.size() > 0) {
            if let Some(section) = symbol.section_index() {
                let offset = symbol.address();
                this.symbols
                    .insert(Place { section, offset }, symbol.name()?);
            }
        }
        Ok(this)
    }

    /// Each section, with the place of its first byte.
    pub fn sections(&self) -> impl Iterator<Item = (Place, &Section<'a>)> {
        self.sections.iter().map(|(&index, parsed)| {
            let section = SectionIndex(index);
            (Place { section, offset: 0 }, parsed)
        })
    }

    pub fn section(&self, place: Place) -> Option<&Section<'a>> {
        self.sections.get(&place.section.0)
    }

    pub fn bytes(&self, place: Place, len: u64) -> Option<&'a [u8]> {
        slice(self.section(place)?.bytes, place.offset, len)
    }

    pub fn number(&self, place: Place, size: u64) -> Option<u64> {
        Some(self.abi.integer(self.bytes(place, size)?) as u64)
    }

    pub fn word(&self, place: Place) -> Option<u64> {
        self.number(place, self.abi.word_size as u64)
    }

    pub fn pointer(&self, place: Place) -> Option<Target<'a>> {
        self.section(place)?.pointers.get(&place.offset).copied()
    }

    /// The pointers in the `len` bytes at `start`, by their distance from it.
    pub fn pointers_in(&self, start: Place, len: u64) -> impl Iterator<Item = (u64, Target<'a>)> {
        let range = start.offset..start.plus(len).offset;
        let pointers = self
            .section(start)
            .map(|section| section.pointers.range(range));
        pointers
            .into_iter()
            .flatten()
            .map(move |(offset, target)| (offset - start.offset, *target))
    }

    /// The `len` bytes that the pointer at `place` leads to.
    pub fn pointee(&self, place: Place, len: u64) -> Option<&'a [u8]> {
        match self.pointer(place) {
            _ if len == 0 => Some(&[]),
            Some(Target::Here { place, .. }) => self.bytes(place, len),
            _ => None,
        }
    }

    /// The ELF symbol of the static at `place`.
    pub fn symbol(&self, place: Place) -> Option<&'a str> {
        self.symbols.get(&place).copied()
    }
}

fn slice(bytes: &[u8], offset: u64, len: u64) -> Option<&[u8]> {
    bytes
        .get(offset.try_into().ok()?..)?
        .get(..len.try_into().ok()?)
}

/// Code and debug information have most of the relocations, and no registrations.
fn holds_data(section: &object::Section<'_, '_>) -> bool {
    let name = section.name().unwrap_or_default();
    let is_debug = name.starts_with(".debug") || name.starts_with("__debug");
    !is_debug && !matches!(section.kind(), SectionKind::Text | SectionKind::Metadata)
}

fn resolve<'a>(
    file: &object::File<'a>,
    target: RelocationTarget,
    addend: u64,
) -> object::Result<Target<'a>> {
    let (section, address, symbol_size) = match target {
        RelocationTarget::Section(section) => (section, addend, 0),
        RelocationTarget::Symbol(index) => {
            let symbol = file.symbol_by_index(index)?;
            match symbol.section_index().filter(|_| !symbol.is_weak()) {
                Some(section) => {
                    let address = symbol.address().wrapping_add(addend);
                    (section, address, symbol.size().saturating_sub(addend))
                }
                None => return Ok(Target::Elsewhere(symbol.name()?)),
            }
        }
        _ => return Ok(Target::Elsewhere("")),
    };
    let header = file.section_by_index(section)?;
    let offset = address.wrapping_sub(header.address());
    // `fixed` counts the bytes from the target on that the link is sure to keep together. Mach-O and PE
    // linkers may take any section apart; ELF linkers do so only with sections marked `SHF_MERGE`.
    let fixed = match header.flags() {
        SectionFlags::Elf { sh_flags, .. } if !sh_flags.contains(elf::SHF_MERGE) => {
            header.size().saturating_sub(offset)
        }
        SectionFlags::Elf { .. } if header.kind() == SectionKind::ReadOnlyString => {
            let rest = slice(header.data()?, offset, header.size().saturating_sub(offset));
            let end = rest.and_then(|rest| rest.iter().position(|&byte| byte == 0));
            end.map_or(0, |end| end as u64 + 1)
        }
        SectionFlags::Elf { .. } => symbol_size,
        _ => 0,
    };
    let place = Place { section, offset };
    Ok(Target::Here { place, fixed })
}
