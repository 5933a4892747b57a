//! A linked file, laid out and relocated as a loader would at its link-time address.

mod catalog;
mod concrete;
mod container;
mod elf;
mod fixups;
mod lines;
mod macho;
mod names;
mod pe;
mod sections;
mod segments;
mod symbols;
mod weak;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use object::Object;

use crate::memory::{self, Abi, Memory, Symbol};
use crate::{Error, Result};
pub(crate) use concrete::is_closure_shim;
use fixups::{Fixups, Relocated};
use lines::Lines;
use sections::Section;
pub use sections::SectionDump;
use segments::Segments;
use symbols::Symbols;
pub use weak::{Definition, Replaceable};

/// An object format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// ELF, hosted or bare metal.
    Elf,
    /// PE, for Windows and UEFI.
    Pe,
    /// Mach-O.
    MachO,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Elf => "ELF",
            Self::Pe => "PE",
            Self::MachO => "Mach-O",
        })
    }
}

/// A program, shared library or firmware file.
pub struct Image {
    /// The file, with its relocations applied.
    bytes: Vec<u8>,
    format: Format,
    abi: Abi,
    architecture: String,
    other_architectures: Vec<String>,
    segments: Segments,
    sections: Vec<Section>,
    relocated: Relocated,
    symbols: OnceLock<Symbols>,
    lines: OnceLock<Lines>,
}

impl Image {
    /// Reads the file at `path`. Of a fat Mach-O file it takes the first architecture.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_architecture(path, None)
    }

    /// Reads the file at `path`, or the part of a fat Mach-O file that is for `architecture`.
    pub fn open_architecture(path: impl AsRef<Path>, architecture: Option<&str>) -> Result<Self> {
        Self::parse(container::read(path.as_ref())?, architecture)
    }

    /// The same for a file that is already in memory.
    pub fn parse(bytes: Vec<u8>, architecture: Option<&str>) -> Result<Self> {
        let (mut bytes, other_architectures) = container::thin(bytes, architecture)?;
        let file = container::parse(&bytes)?;
        let own = container::architecture_name(&file);
        if let Some(wanted) = architecture.filter(|wanted| *wanted != own) {
            return Err(Error::NotFound {
                what: "architecture",
                name: wanted.to_owned(),
                known: vec![own],
            });
        }
        let abi = Abi {
            word_size: if file.is_64() { 8 } else { 4 },
            big_endian: !file.is_little_endian(),
        };
        let segments = Segments::read(&file, bytes.len())?;
        let mut fixups = Fixups::new(&bytes, &segments, abi);
        let (format, read) = match &file {
            object::File::Elf32(file) => (Format::Elf, elf::read(file, &mut fixups)),
            object::File::Elf64(file) => (Format::Elf, elf::read(file, &mut fixups)),
            object::File::Pe32(file) => (Format::Pe, pe::read(file, &mut fixups)),
            object::File::Pe64(file) => (Format::Pe, pe::read(file, &mut fixups)),
            object::File::MachO32(file) => (Format::MachO, macho::read(file, &mut fixups)),
            object::File::MachO64(file) => (Format::MachO, macho::read(file, &mut fixups)),
            _ => return Err(Error::NotABinary),
        };
        read?;
        let sections = sections::read(&file, &bytes)?;
        let (writes, relocated) = fixups.finish();
        for (offset, value) in writes {
            abi.store(&mut bytes[offset..offset + abi.word_size], value);
        }
        Ok(Self {
            bytes,
            format,
            abi,
            architecture: own,
            other_architectures,
            segments,
            sections,
            relocated,
            symbols: OnceLock::new(),
            lines: OnceLock::new(),
        })
    }

    /// Its object format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The CPU it is for, such as `x86_64`, or `arm64` on Apple's systems.
    pub fn architecture(&self) -> &str {
        &self.architecture
    }

    /// What else a fat Mach-O file held.
    pub fn other_architectures(&self) -> &[String] {
        &self.other_architectures
    }

    /// The symbol name at this place, without the underscore that Mach-O adds.
    fn undecorated(&self, name: Range<usize>) -> &[u8] {
        let name = &self.bytes[name];
        name.strip_prefix(b"_")
            .filter(|_| self.format == Format::MachO)
            .unwrap_or(name)
    }

    /// The demangled name of each symbol that starts at `address`, the most telling first.
    pub(crate) fn names_at(&self, address: u64) -> impl Iterator<Item = String> {
        let names = self.symbols().starting_at(address);
        names.map(|name| Symbol::new(self.undecorated(name), 0).name)
    }

    /// The `file:line` of the static at `address`, if the file has debug information.
    pub(crate) fn source_of(&self, address: u64) -> Option<String> {
        self.lines().of_static(address).map(ToString::to_string)
    }

    /// The file, with its relocations applied.
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether it still has the symbols that stripping takes first.
    pub(crate) fn has_local_symbols(&self) -> bool {
        self.symbols().has_local_names()
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::read(&self.bytes))
    }

    fn symbols(&self) -> &Symbols {
        self.symbols.get_or_init(|| Symbols::read(&self.bytes))
    }
}

impl Memory for Image {
    fn abi(&self) -> Abi {
        self.abi
    }

    fn read(&self, address: u64, len: usize) -> Option<Cow<'_, [u8]>> {
        let stored = &self.bytes[self.segments.stored_part(address, len)?];
        if stored.len() == len {
            return Some(Cow::Borrowed(stored));
        }
        let mut bytes = vec![0; len];
        bytes[..stored.len()].copy_from_slice(stored);
        Some(Cow::Owned(bytes))
    }

    fn symbol(&self, address: u64) -> Option<Symbol> {
        let (name, offset) = self
            .relocated
            .import(address)
            .or_else(|| self.symbols().at(address))?;
        Some(Symbol::new(self.undecorated(name), offset))
    }

    fn locate(&self, address: u64) -> Option<(&Image, u64)> {
        Some((self, address))
    }

    fn is_imported(&self, address: u64) -> bool {
        self.relocated.import(address).is_some()
    }

    fn pointers(&self, address: u64, bytes: &[u8]) -> Vec<usize> {
        if !self.relocated.lists_every_pointer {
            return memory::guess_pointers(self, address, bytes);
        }
        let stored = self
            .segments
            .stored_part(address, bytes.len())
            .unwrap_or_default();
        let start = stored.start;
        stored
            .filter(|&offset| self.relocated.is_pointer(offset))
            .map(|offset| offset - start)
            .collect()
    }
}
