//! The sections and symbols of a linked file.

use std::fs;
use std::ops::Range;
use std::path::Path;

use object::{Object, ObjectSection, ObjectSymbol, SectionKind};

/// A linked file in any format that `object` reads.
pub struct Binary {
    bytes: Vec<u8>,
}

/// A section of a [`Binary`].
#[derive(Debug)]
pub struct Section {
    /// Its name, without the segment on Mach-O.
    pub name: String,
    /// Whether it is code, writable data, read-only data and so on.
    pub kind: SectionKind,
    /// The addresses that it covers.
    pub addresses: Range<u64>,
    /// Its contents in the file.
    pub bytes: Vec<u8>,
}

/// A symbol that a [`Binary`] defines.
#[derive(Debug)]
pub struct Symbol {
    /// Its name as the linker sees it.
    pub name: String,
    /// Its address.
    pub address: u64,
    /// Its size, where the format records one.
    pub size: u64,
    /// The name of the section that holds it.
    pub section: String,
}

impl Binary {
    /// Reads the file at `path`.
    pub fn read(path: &Path) -> Self {
        let bytes = fs::read(path)
            .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()));
        Self { bytes }
    }

    /// The parsed file, for questions that this type does not answer.
    pub fn file(&self) -> object::File<'_> {
        object::File::parse(&*self.bytes).expect("a valid object file")
    }

    /// Whether these bytes appear anywhere in the file.
    pub fn contains(&self, needle: &[u8]) -> bool {
        self.bytes
            .windows(needle.len())
            .any(|window| window == needle)
    }

    /// Every section.
    pub fn sections(&self) -> Vec<Section> {
        let section = |section: object::Section<'_, '_>| Section {
            name: section.name().expect("a section name").to_owned(),
            kind: section.kind(),
            addresses: section.address()..section.address() + section.size(),
            bytes: section.data().expect("section contents").to_vec(),
        };
        self.file().sections().map(section).collect()
    }

    /// The first section of this name.
    pub fn section(&self, name: &str) -> Option<Section> {
        self.sections()
            .into_iter()
            .find(|section| section.name == name)
    }

    /// Every symbol that lies in a section.
    pub fn symbols(&self) -> Vec<Symbol> {
        let file = self.file();
        let symbol = |symbol: object::Symbol<'_, '_>| {
            let section = file.section_by_index(symbol.section_index()?).ok()?;
            Some(Symbol {
                name: symbol.name().ok()?.to_owned(),
                address: symbol.address(),
                size: symbol.size(),
                section: section.name().ok()?.to_owned(),
            })
        };
        file.symbols().filter_map(symbol).collect()
    }

    /// The symbol with exactly this name.
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.symbols()
            .into_iter()
            .find(|symbol| symbol.name == name)
    }

    /// The `size` bytes of the file that are loaded at `address`.
    pub fn bytes_at(&self, address: u64, size: u64) -> Option<&[u8]> {
        self.file()
            .sections()
            .find_map(|section| section.data_range(address, size).ok().flatten())
    }
}
