//! Links object files just far enough to read them as a program: sections of one name are joined, and pointers
//! get addresses. The readers of linked files then find their sets.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use object::{
    BinaryFormat, Object, ObjectSection, ObjectSymbol, RelocationKind, RelocationTarget,
    SectionFlags, SectionIndex, SectionKind, SymbolFlags, SymbolKind, elf, macho,
};

use super::archive::Member;
use crate::budget::Budget;
use crate::limits::{self, Limit};
use crate::{Abi, Error, Memory, Result};

/// Above the addresses that stand for null.
const FIRST_ADDRESS: u64 = 0x1000;
/// Where every pointer to an undefined symbol leads. It fits in 32 bits, above all sections.
const UNDEFINED: u64 = 0xf000_0000;

/// A section of one object file.
pub(super) struct Input<'a> {
    pub name: &'a str,
    /// The index of its object file.
    pub member: usize,
    pub addresses: Range<u64>,
    pub is_code: bool,
    pub is_writable: bool,
    is_retained: bool,
    /// Code and zeros take addresses, but their bytes are of no use here.
    is_stored: bool,
    index: SectionIndex,
    bytes: &'a [u8],
}

/// A function or a static.
#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub symbol: &'a str,
    /// Zero where the format has no sizes.
    pub size: u64,
    /// Whether it is marked `used`.
    pub is_retained: bool,
}

/// Object files, as one address space.
pub(super) struct Objects<'a> {
    abi: Abi,
    /// By rising address.
    inputs: Vec<Input<'a>>,
    /// The stored sections, which come first.
    bytes: Vec<u8>,
    /// For the pointer at each address, how many of the bytes that it leads to any linker keeps as they are.
    pointers: BTreeMap<u64, u64>,
    pub definitions: BTreeMap<u64, Definition<'a>>,
    /// For each object file, a symbol that makes a linker take it from its archive.
    pub anchors: Vec<Option<&'a str>>,
}

impl<'a> Objects<'a> {
    /// An error comes with the index of the member that caused it.
    pub fn link(members: &[&'a Member]) -> Result<Self, (usize, Error)> {
        let parse = |(index, member): (usize, &&'a Member)| {
            object::File::parse(&*member.bytes).map_err(|error| (index, error.into()))
        };
        let files = members
            .iter()
            .enumerate()
            .map(parse)
            .collect::<Result<Vec<_>, _>>()?;
        let mut this = Self {
            abi: files.first().map_or(Abi::HOST, abi_of),
            inputs: Vec::new(),
            bytes: Vec::new(),
            pointers: BTreeMap::new(),
            definitions: BTreeMap::new(),
            anchors: vec![None; files.len()],
        };
        let mut addresses = Budget::new(limits::FILE);
        for (index, file) in files.iter().enumerate() {
            this.add_sections(index, file, members[index].bytes.len(), &mut addresses)
                .map_err(|error| (index, error))?;
        }
        let mut linker = this.lay_out();
        for (index, file) in files.iter().enumerate() {
            this.define(index, file, &mut linker)
                .map_err(|error| (index, error))?;
        }
        for (index, file) in files.iter().enumerate() {
            this.relocate(index, file, &mut linker)
                .map_err(|error| (index, error))?;
        }
        Ok(this)
    }

    fn add_sections(
        &mut self,
        member: usize,
        file: &object::File<'a>,
        file_size: usize,
        addresses: &mut Budget,
    ) -> Result<()> {
        let mut stored = Budget::new(Limit {
            most: file_size as u64,
            of: "bytes in the sections of an object file",
        });
        for section in file.sections() {
            let name = section.name()?;
            // Debug information has most of the relocations, and no registrations.
            if name.starts_with(".debug")
                || name.starts_with("__debug")
                || section.kind() == SectionKind::Metadata
            {
                continue;
            }
            let is_code = section.kind() == SectionKind::Text;
            let bytes = if is_code { &[] } else { section.data()? };
            stored.spend(bytes.len() as u64)?;
            addresses.spend(section.size().max(bytes.len() as u64))?;
            let has_flag = |flag| matches!(section.flags(), SectionFlags::Elf { sh_flags, .. } if sh_flags.contains(flag));
            let is_stored = !bytes.is_empty() || section.size() == 0;
            self.inputs.push(Input {
                name,
                member,
                addresses: 0..if is_stored {
                    bytes.len() as u64
                } else {
                    section.size()
                },
                is_code,
                is_writable: has_flag(elf::SHF_WRITE),
                is_retained: has_flag(elf::SHF_GNU_RETAIN),
                is_stored,
                index: section.index(),
                bytes,
            });
        }
        Ok(())
    }

    /// Sorting by name joins a set's sections, and on COFF puts its markers on either side. Nothing that reads
    /// them needs alignment, so there is no padding.
    fn lay_out(&mut self) -> Linker<'a> {
        self.inputs
            .sort_by_key(|input| (!input.is_stored, input.name));
        let (mut linker, mut end) = (Linker::default(), FIRST_ADDRESS);
        for input in &mut self.inputs {
            input.addresses = end..end + input.addresses.end;
            end = input.addresses.end;
            linker
                .starts
                .insert((input.member, input.index), input.addresses.start);
            if input.is_stored {
                self.bytes.extend_from_slice(input.bytes);
                linker
                    .outputs
                    .entry(input.name)
                    .or_insert(input.addresses.clone())
                    .end = end;
            }
        }
        linker
    }

    fn define(
        &mut self,
        member: usize,
        file: &object::File<'a>,
        linker: &mut Linker<'a>,
    ) -> Result<()> {
        for symbol in file.symbols() {
            let Some(section) = symbol.section_index() else {
                continue;
            };
            let Some(address) =
                linker.address(member, &file.section_by_index(section)?, symbol.address())
            else {
                continue;
            };
            let name = symbol.name()?;
            linker.names.spend(name.len() as u64)?;
            if symbol.is_global() {
                linker.globals.entry(name).or_insert(address);
                let is_plain = name
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
                if is_plain
                    && !symbol.is_weak()
                    && self.anchors[member].is_none_or(|other| name.len() < other.len())
                {
                    self.anchors[member] = Some(name);
                }
            }
            let is_item = match file.format() {
                BinaryFormat::Elf => symbol.size() > 0,
                _ => {
                    matches!(symbol.kind(), SymbolKind::Text | SymbolKind::Data)
                        && name.starts_with('_')
                }
            };
            let is_retained = match symbol.flags() {
                SymbolFlags::MachO { n_desc, .. } => n_desc.contains(macho::N_NO_DEAD_STRIP),
                _ => self
                    .input_at(address)
                    .is_some_and(|input| input.is_retained),
            };
            // The macros give some items a second symbol, which says less.
            if is_item && !name.trim_start_matches('_').starts_with("linkage_") {
                self.definitions.insert(
                    address,
                    Definition {
                        symbol: name,
                        size: symbol.size(),
                        is_retained,
                    },
                );
            }
        }
        Ok(())
    }

    fn relocate(
        &mut self,
        member: usize,
        file: &object::File<'a>,
        linker: &mut Linker<'a>,
    ) -> Result<()> {
        let word = self.abi.word_size;
        for section in file
            .sections()
            .filter(|section| section.kind() != SectionKind::Text)
        {
            let Some(start) = linker.starts.get(&(member, section.index())).copied() else {
                continue;
            };
            let bytes = section.data()?;
            for (offset, relocation) in section.relocations() {
                linker.relocations.spend(1)?;
                let is_pointer = relocation.kind() == RelocationKind::Absolute
                    && usize::from(relocation.size()) == 8 * word;
                let stored = offset
                    .try_into()
                    .ok()
                    .and_then(|offset| self.abi.word_at(bytes, offset));
                let Some(stored) = stored.filter(|_| is_pointer) else {
                    continue;
                };
                let addend = if relocation.has_implicit_addend() {
                    stored
                } else {
                    0
                };
                let addend = addend.wrapping_add_signed(relocation.addend());
                let (target, fixed) = linker.resolve(member, file, relocation.target(), addend)?;
                let place = (start + offset - FIRST_ADDRESS) as usize;
                self.abi.store(&mut self.bytes[place..place + word], target);
                self.pointers.insert(start + offset, fixed);
            }
        }
        Ok(())
    }

    /// The sections that are not empty, by rising address.
    pub fn inputs(&self) -> impl Iterator<Item = &Input<'a>> {
        self.inputs
            .iter()
            .filter(|input| !input.addresses.is_empty())
    }

    pub fn input_at(&self, address: u64) -> Option<&Input<'a>> {
        let index = self
            .inputs
            .partition_point(|input| input.addresses.end <= address);
        self.inputs
            .get(index)
            .filter(|input| input.addresses.contains(&address))
    }

    /// The bytes at `addresses`; none unless all are stored.
    pub fn bytes(&self, addresses: &Range<u64>) -> &[u8] {
        let offset = |address: u64| usize::try_from(address.checked_sub(FIRST_ADDRESS)?).ok();
        let offsets = offset(addresses.start).zip(offset(addresses.end));
        offsets
            .and_then(|(start, end)| self.bytes.get(start..end))
            .unwrap_or_default()
    }

    /// The addresses at which data starts like a descriptor.
    pub fn descriptor_candidates(&self) -> impl Iterator<Item = u64> {
        memchr::memmem::find_iter(&self.bytes, &linkage::format::MAGIC)
            .map(|offset| FIRST_ADDRESS + offset as u64)
    }

    /// The pointers in the `len` bytes at `start`: the offset of each, and the bytes that it is sure to lead to
    /// in a linked file, up to `most`.
    pub fn pointees(
        &self,
        start: u64,
        len: u64,
        most: u64,
    ) -> impl Iterator<Item = (usize, &[u8])> {
        self.pointers
            .range(start..start.saturating_add(len))
            .map(move |(&place, &fixed)| {
                let target = self.word(place).unwrap_or_default();
                let end = target.saturating_add(fixed.min(most));
                let end = self
                    .pointers
                    .range(target..end)
                    .next()
                    .map_or(end, |(&pointer, _)| pointer);
                ((place - start) as usize, self.bytes(&(target..end)))
            })
    }

    pub fn word(&self, address: u64) -> Option<u64> {
        self.abi
            .word_at(&self.read(address, self.abi.word_size)?, 0)
    }
}

impl Memory for Objects<'_> {
    fn abi(&self) -> Abi {
        self.abi
    }

    fn read(&self, address: u64, len: usize) -> Option<Cow<'_, [u8]>> {
        let bytes = self.bytes(&(address..address.checked_add(len as u64)?));
        (bytes.len() == len).then_some(bytes.into())
    }

    fn is_imported(&self, address: u64) -> bool {
        address == UNDEFINED
    }
}

fn abi_of(file: &object::File) -> Abi {
    let size = file.architecture().address_size().map(|size| size.bytes());
    Abi {
        word_size: if size.is_none_or(|size| size == 8) {
            8
        } else {
            4
        },
        big_endian: !file.is_little_endian(),
    }
}

/// What resolves relocations.
struct Linker<'a> {
    /// The address of each member's section.
    starts: HashMap<(usize, SectionIndex), u64>,
    /// The addresses of all sections of one name.
    outputs: HashMap<&'a str, Range<u64>>,
    globals: HashMap<&'a str, u64>,
    names: Budget,
    relocations: Budget,
}

impl Default for Linker<'_> {
    fn default() -> Self {
        Self {
            starts: HashMap::new(),
            outputs: HashMap::new(),
            globals: HashMap::new(),
            names: Budget::new(limits::NAMES),
            relocations: Budget::new(limits::RELOCATIONS),
        }
    }
}

impl Linker<'_> {
    /// Turns an address within one object file into ours.
    fn address(&self, member: usize, section: &object::Section, address: u64) -> Option<u64> {
        let start = self.starts.get(&(member, section.index()))?;
        Some(start.wrapping_add(address.wrapping_sub(section.address())))
    }

    /// Where a pointer leads, and how many bytes from there on every linker keeps as they are.
    fn resolve(
        &mut self,
        member: usize,
        file: &object::File,
        target: RelocationTarget,
        addend: u64,
    ) -> Result<(u64, u64)> {
        let (section, address, symbol_size) = match target {
            RelocationTarget::Section(section) => (section, addend, 0),
            RelocationTarget::Symbol(index) => {
                let symbol = file.symbol_by_index(index)?;
                let Some(section) = symbol.section_index().filter(|_| !symbol.is_weak()) else {
                    let name = symbol.name()?;
                    self.names.spend(name.len() as u64)?;
                    return Ok((
                        self.global(name)
                            .map_or(UNDEFINED, |address| address.wrapping_add(addend)),
                        0,
                    ));
                };
                (
                    section,
                    symbol.address().wrapping_add(addend),
                    symbol.size().saturating_sub(addend),
                )
            }
            _ => return Ok((UNDEFINED, 0)),
        };
        let section = file.section_by_index(section)?;
        let offset = address.wrapping_sub(section.address());
        // Mach-O and PE linkers may take any section apart; ELF linkers do so only with `SHF_MERGE`.
        let fixed = match section.flags() {
            SectionFlags::Elf { sh_flags, .. } if !sh_flags.contains(elf::SHF_MERGE) => {
                section.size().saturating_sub(offset)
            }
            SectionFlags::Elf { .. } if section.kind() == SectionKind::ReadOnlyString => {
                let rest = section.data()?.get(offset as usize..).unwrap_or_default();
                let len = memchr::memchr(0, rest).map_or(0, |end| end as u64 + 1);
                self.names
                    .spend(if len == 0 { rest.len() as u64 } else { len })?;
                len
            }
            SectionFlags::Elf { .. } => symbol_size,
            _ => 0,
        };
        Ok((
            self.address(member, &section, address).unwrap_or(UNDEFINED),
            fixed,
        ))
    }

    /// A symbol of another object file, or a section's bound.
    fn global(&self, name: &str) -> Option<u64> {
        let bounds = |prefixes: [&str; 2]| {
            let section = prefixes
                .iter()
                .find_map(|prefix| name.strip_prefix(prefix))?;
            Some(
                self.outputs
                    .get(section)
                    .cloned()
                    .unwrap_or(FIRST_ADDRESS..FIRST_ADDRESS),
            )
        };
        (self.globals.get(name).copied())
            .or_else(|| Some(bounds(["__start_", "section$start$__DATA$"])?.start))
            .or_else(|| Some(bounds(["__stop_", "section$end$__DATA$"])?.end))
    }
}
