//! Reads the interface of an ELF shared object.

use std::borrow::Cow;

use object::elf::{self, FileHeader32, FileHeader64, Versym};
use object::read::elf::{Dyn, FileHeader, Sym};
use object::{Endianness, FileKind, ReadRef};

use super::placement::{self, Location};
use super::strings::Strings;
use super::tables::Image;
use super::version_reader::Versions;
use super::{damaged, variant_call_bit};
use crate::error::fail;
use crate::{Arch, BitWidth, Error, Interface, Symbol, SymbolType, Target};

pub(crate) fn read(bytes: &[u8]) -> Result<Interface<'_>, Error> {
    match FileKind::parse(bytes).map_err(damaged)? {
        FileKind::Elf32 => read_class::<FileHeader32<_>>(bytes),
        _ => read_class::<FileHeader64<_>>(bytes),
    }
}

fn read_class<Elf: FileHeader<Endian = Endianness>>(bytes: &[u8]) -> Result<Interface<'_>, Error> {
    let header = Elf::parse(bytes).map_err(damaged)?;
    let endian = header.endian().map_err(damaged)?;
    if header.e_type(endian) == elf::ET_REL {
        fail!("this is a relocatable object, not a shared library; link it with -shared first");
    }
    let image = Image::<Elf> {
        bytes,
        endian,
        segments: header.program_headers(endian, bytes).map_err(damaged)?,
        sections: header.section_headers(endian, bytes).map_err(damaged)?,
    };
    let tables = image.tables()?;
    let strings = Strings::new(tables.strings);

    let mut interface = Interface {
        target: target(header, endian),
        ..Interface::default()
    };
    for entry in tables.dynamic {
        let name = || strings.get(entry.val(endian)).map(Cow::from);
        match entry.d_tag(endian) {
            elf::DT_SONAME => interface.soname = Some(name()?),
            elf::DT_NEEDED => interface.needed.push(name()?),
            _ => {}
        }
    }

    let reader = SymbolReader {
        endian,
        variant_call_bit: variant_call_bit(header.e_machine(endian)),
        symbol_versions: tables.symbol_versions,
        versions: Versions::read(
            endian,
            tables.version_definitions,
            tables.version_needs,
            &strings,
        )?,
        strings,
    };
    let mut locations = Vec::new();
    interface.symbols.reserve(tables.symbols.len());
    for (index, entry) in tables.symbols.iter().enumerate().skip(1) {
        if !takes_part_in_links(entry) {
            continue;
        }
        let symbol = reader.symbol(index, entry)?;
        if symbol.is_copyable() {
            locations.push(Location {
                index: interface.symbols.len(),
                address: entry.st_value(endian).into(),
                section: entry.st_shndx(endian).0.into(),
            });
        }
        interface.symbols.push(symbol);
    }
    placement::infer(&image, locations, &mut interface.symbols)?;
    interface.versions = reader.versions.definitions;
    Ok(interface)
}

fn target<Elf: FileHeader<Endian = Endianness>>(header: &Elf, endian: Endianness) -> Target {
    Target {
        triple: None,
        object_format: Some("ELF".to_owned()),
        arch: Some(Arch(header.e_machine(endian).0)),
        endianness: Some(match endian {
            Endianness::Little => crate::Endianness::Little,
            Endianness::Big => crate::Endianness::Big,
        }),
        bit_width: Some(if header.is_class_64() {
            BitWidth::Bits64
        } else {
            BitWidth::Bits32
        }),
        flags: Some(header.e_flags(endian).0),
        // `ELFOSABI_GNU` only says that the file has unique or indirect symbols. The stub's writer works
        // that out from the symbols, so it is not kept as a part of the target.
        os_abi: Some(match header.e_ident().os_abi {
            elf::ELFOSABI_GNU => 0,
            other => other.0,
        }),
    }
}

fn takes_part_in_links(entry: &impl Sym) -> bool {
    let is_global = matches!(
        entry.st_bind(),
        elf::STB_GLOBAL | elf::STB_WEAK | elf::STB_GNU_UNIQUE
    );
    is_global && matches!(entry.st_visibility(), elf::STV_DEFAULT | elf::STV_PROTECTED)
}

struct SymbolReader<'a> {
    endian: Endianness,
    variant_call_bit: u8,
    strings: Strings<'a>,
    symbol_versions: &'a [u8],
    versions: Versions<'a>,
}

impl<'a> SymbolReader<'a> {
    fn symbol(
        &self,
        index: usize,
        entry: &impl Sym<Endian = Endianness>,
    ) -> Result<Symbol<'a>, Error> {
        let endian = self.endian;
        let kind = match entry.st_type() {
            elf::STT_FUNC | elf::STT_GNU_IFUNC => SymbolType::Func,
            elf::STT_OBJECT | elf::STT_COMMON => SymbolType::Object,
            elf::STT_TLS => SymbolType::Tls,
            _ => SymbolType::NoType,
        };
        let mut symbol = Symbol {
            name: self.strings.get(entry.st_name(endian))?.into(),
            kind,
            size: (kind != SymbolType::Func).then(|| entry.st_size(endian).into()),
            undefined: entry.st_shndx(endian) == elf::SHN_UNDEF,
            weak: entry.st_bind() == elf::STB_WEAK,
            unique: entry.st_bind() == elf::STB_GNU_UNIQUE,
            indirect: entry.st_type() == elf::STT_GNU_IFUNC,
            protected: entry.st_visibility() == elf::STV_PROTECTED,
            variant_call: entry.st_other().0 & self.variant_call_bit != 0,
            ..Symbol::default()
        };
        // A weak reference cannot fail a link, so its version is of no use.
        if !(self.symbol_versions.is_empty() || (symbol.undefined && symbol.weak)) {
            self.add_version(index, &mut symbol)?;
        }
        if entry.st_shndx(endian) == elf::SHN_ABS {
            let value = entry.st_value(endian).into();
            symbol.absolute = (value != 0 || !symbol.is_version_marker()).then_some(value);
        }
        Ok(symbol)
    }

    fn add_version(&self, index: usize, symbol: &mut Symbol<'a>) -> Result<(), Error> {
        let offset = (index * size_of::<Versym<Endianness>>()) as u64;
        let entry = self.symbol_versions.read_at::<Versym<Endianness>>(offset);
        let entry = entry.map_err(|()| damaged("the symbols' versions are cut short"))?;
        let entry = entry.0.get(self.endian);
        symbol.non_default = entry.is_hidden() && !symbol.undefined;
        if entry.is_local() || entry.is_global() {
            return Ok(());
        }
        let Some(version) = self.versions.by_index.get(&entry.index()) else {
            let name = &symbol.name;
            return Err(damaged(format_args!("`{name}` has an unknown version")));
        };
        // Only another library can satisfy a reference, so one of this library's own versions says nothing.
        if !symbol.undefined || version.file.is_some() {
            let counted = |name| self.strings.count(name).map(Cow::from);
            symbol.version = Some(counted(version.name)?);
            symbol.version_file = version.file.map(counted).transpose()?;
        }
        Ok(())
    }
}
