//! Finds the tables that dynamic linking uses.

use object::elf::{self, DynamicTag};
use object::read::elf::{FileHeader, GnuHashTable, HashTable, SectionHeader};
use object::{Endianness, ReadRef};

use super::damaged;
use crate::Error;
use crate::debug_file::{self, is_debug_file};
use crate::dynamic::Dynamic;
use crate::error::fail;

/// The headers of an ELF file.
pub(super) struct Image<'a, Elf: FileHeader> {
    pub bytes: &'a [u8],
    pub endian: Elf::Endian,
    pub segments: &'a [Elf::ProgramHeader],
    pub sections: &'a [Elf::SectionHeader],
}

/// A table that is absent is empty. The version tables may run on past their last entry.
pub(super) struct Tables<'a, Elf: FileHeader> {
    pub dynamic: &'a [Elf::Dyn],
    pub symbols: &'a [Elf::Sym],
    pub strings: &'a [u8],
    pub symbol_versions: &'a [u8],
    pub version_definitions: &'a [u8],
    pub version_needs: &'a [u8],
}

impl<'a, Elf: FileHeader<Endian = Endianness>> Image<'a, Elf> {
    /// Linkers go by the sections, and llvm-ifs's stubs have nothing else. A library may lack them, though.
    pub fn tables(&self) -> Result<Tables<'a, Elf>, Error> {
        match self.section(elf::SHT_DYNSYM) {
            Some(symbols) => self.tables_by_section(symbols).map_err(damaged),
            None => self.tables_by_segment(),
        }
    }

    fn section(&self, kind: elf::SectionType) -> Option<&'a Elf::SectionHeader> {
        let mut sections = self.sections.iter();
        sections.find(|section| section.sh_type(self.endian) == kind)
    }

    fn tables_by_section(&self, symbols: &Elf::SectionHeader) -> object::Result<Tables<'a, Elf>> {
        let Self { endian, bytes, .. } = *self;
        let contents = |section: Option<&Elf::SectionHeader>| {
            section.map_or(Ok(&[][..]), |section| section.data(endian, bytes))
        };
        let dynamic = match self.section(elf::SHT_DYNAMIC) {
            Some(section) => section.data_as_array(endian, bytes)?,
            None => &[],
        };
        Ok(Tables {
            dynamic: Dynamic::<Elf>::new(dynamic, endian, self.segments, bytes).entries,
            symbols: symbols.data_as_array(endian, bytes)?,
            strings: contents(self.sections.get(symbols.sh_link(endian) as usize))?,
            symbol_versions: contents(self.section(elf::SHT_GNU_VERSYM))?,
            version_definitions: contents(self.section(elf::SHT_GNU_VERDEF))?,
            version_needs: contents(self.section(elf::SHT_GNU_VERNEED))?,
        })
    }

    fn tables_by_segment(&self) -> Result<Tables<'a, Elf>, Error> {
        let Self { endian, bytes, .. } = *self;
        if object::File::parse(bytes).is_ok_and(|file| is_debug_file(&file)) {
            fail!("{}", debug_file::REFUSAL);
        }
        let dynamic = Dynamic::<Elf>::find(endian, self.segments, bytes).map_err(damaged)?;
        if dynamic.entries.is_empty() {
            fail!("this ELF file has no dynamic symbols, so it is not a shared library");
        }
        let table = |tag: DynamicTag| dynamic.bytes_from(tag).map_err(damaged);

        let count = self.symbol_count(table(elf::DT_HASH)?, table(elf::DT_GNU_HASH)?)?;
        let symbols = table(elf::DT_SYMTAB)?.read_slice_at(0, count as usize);
        Ok(Tables {
            dynamic: dynamic.entries,
            symbols: symbols.map_err(|()| damaged("the symbol table is cut short"))?,
            strings: table(elf::DT_STRTAB)?,
            symbol_versions: table(elf::DT_VERSYM)?,
            version_definitions: table(elf::DT_VERDEF)?,
            version_needs: table(elf::DT_VERNEED)?,
        })
    }

    /// Without sections, only a hash table tells.
    fn symbol_count(&self, hash: &[u8], gnu_hash: &[u8]) -> Result<u32, Error> {
        if gnu_hash.is_empty() {
            let table = HashTable::<Elf>::parse(self.endian, hash).map_err(damaged)?;
            return Ok(table.symbol_table_length());
        }
        let table = GnuHashTable::<Elf>::parse(self.endian, gnu_hash).map_err(damaged)?;
        let count = table.symbol_table_length(self.endian);
        Ok(count.unwrap_or(table.symbol_base()))
    }
}
