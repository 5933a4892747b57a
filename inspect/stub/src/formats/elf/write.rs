//! Writes an ELF stub.
//!
//! It has no hash table, so a loader that is given the stub by mistake finds no symbol in it and says so.

use object::Endianness;
use object::elf::{self, DynamicTag};
use object::write::elf::{Encoder, FileHeader, FileHeaderLayout, SectionHeader, Sym};

use super::addresses::{Addresses, Region};
use super::layout::{self, Layout, Section};
use super::strings::Names;
use super::variant_call_bit;
use super::version_writer::VersionTables;
use crate::error::fail;
use crate::target::ElfTarget;
use crate::{BitWidth, Error, Interface, Symbol, SymbolType, Warning};

/// The section indices of the two tables that every stub starts with.
const DYNSYM: u32 = 1;
const DYNSTR: u32 = 2;

impl Interface<'_> {
    /// The interface as an ELF shared object with no code, to link against.
    ///
    /// # Errors
    ///
    /// If the target is incomplete, or the interface does not fit in an ELF file for it.
    pub fn to_elf(&self, warnings: &mut Vec<Warning>) -> Result<Vec<u8>, Error> {
        let stub = Stub::new(self)?.encode()?;
        let is_unsized =
            |it: &&Symbol| it.kind == SymbolType::Object && it.is_copyable() && it.size.is_none();
        if let Some(symbol) = self.symbols.iter().find(is_unsized) {
            warnings.push(Warning::UnsizedVariable(symbol.name.to_string()));
        }
        Ok(stub)
    }
}

struct Stub<'a> {
    interface: &'a Interface<'a>,
    target: ElfTarget,
    encoder: Encoder<Endianness>,
    addresses: Addresses,
    /// Without the null section, so a section's index is one more than its position.
    sections: Vec<Section>,
}

/// The value of an entry of `.dynamic`.
enum DynamicValue {
    Number(u64),
    AddressOf(u32),
}

impl<'a> Stub<'a> {
    fn new(interface: &'a Interface) -> Result<Self, Error> {
        let target = interface.target.to_elf()?;
        let endian = match target.endianness {
            crate::Endianness::Little => Endianness::Little,
            crate::Endianness::Big => Endianness::Big,
        };
        let is_64 = target.bit_width == BitWidth::Bits64;
        Ok(Self {
            interface,
            target,
            encoder: Encoder::new(endian, is_64, target.arch.machine()),
            addresses: Addresses::assign(&interface.symbols)?,
            sections: Vec::new(),
        })
    }

    /// Returns the section's index.
    fn add(&mut self, name: impl Into<String>, header: SectionHeader, contents: Vec<u8>) -> u32 {
        self.sections.push(Section::new(name, header, contents));
        self.sections.len() as u32
    }

    fn section(&mut self, index: u32) -> &mut Section {
        &mut self.sections[index as usize - 1]
    }

    fn encode(mut self) -> Result<Vec<u8>, Error> {
        let encoder = self.encoder;
        let mut names = Names::new();
        let symbols = self.interface.symbols.iter();
        let name_offsets = symbols.map(|symbol| names.add(&symbol.name));
        let name_offsets = name_offsets.collect::<Result<Vec<_>, _>>()?;

        // `.dynamic` and `.dynsym` hold addresses, so they are filled in once all sections are arranged.
        let dynamic = self.add_tables(names)?;
        let header = SectionHeader {
            sh_size: dynamic.len() as u64 * encoder.dyn_size(),
            ..encoder.dynamic_section_header(DYNSTR)
        };
        let dynamic_index = self.add(".dynamic", header, Vec::new());
        let regions = Region::ALL.map(|region| self.add_region(region));
        self.add_warnings();
        self.add_section_names()?;
        let layout = layout::arrange(&mut self.sections, encoder)?;

        let mut contents = Vec::new();
        for (tag, value) in dynamic {
            let value = match value {
                DynamicValue::Number(number) => number,
                DynamicValue::AddressOf(index) => self.section(index).header.sh_addr,
            };
            let encoded = encoder.dynamic(&mut contents, tag, value);
            encoded.map_err(Error::new)?;
        }
        self.section(dynamic_index).contents = contents;
        self.section(DYNSYM).contents = self.encode_symbols(&name_offsets, regions)?;
        self.encode_file(&layout)
    }

    /// Adds the symbol, string and version tables, and returns the entries of `.dynamic`.
    fn add_tables(&mut self, mut names: Names) -> Result<Vec<(DynamicTag, DynamicValue)>, Error> {
        use DynamicValue::{AddressOf, Number};
        let (interface, encoder) = (self.interface, self.encoder);
        let mut dynamic = Vec::new();
        for library in &interface.needed {
            dynamic.push((elf::DT_NEEDED, Number(names.add(library)?.into())));
        }
        if let Some(soname) = &interface.soname {
            dynamic.push((elf::DT_SONAME, Number(names.add(soname)?.into())));
        }
        let versions = VersionTables::encode(interface, encoder, &mut names)?;

        let header = SectionHeader {
            sh_size: (1 + interface.symbols.len() as u64) * encoder.sym_size(),
            ..encoder.dynsym_section_header(DYNSTR, 1)
        };
        self.add(".dynsym", header, Vec::new());
        self.add(
            ".dynstr",
            encoder.dynstr_section_header(),
            names.into_table(),
        );
        dynamic.extend([
            (elf::DT_SYMTAB, AddressOf(DYNSYM)),
            (elf::DT_SYMENT, Number(encoder.sym_size())),
            (elf::DT_STRTAB, AddressOf(DYNSTR)),
            (elf::DT_STRSZ, Number(self.section(DYNSTR).header.sh_size)),
        ]);

        if !versions.symbols.is_empty() {
            let header = encoder.gnu_versym_section_header(DYNSYM);
            let index = self.add(".gnu.version", header, versions.symbols);
            dynamic.push((elf::DT_VERSYM, AddressOf(index)));
        }
        if let count @ 1.. = versions.definition_count {
            let header = encoder.gnu_verdef_section_header(DYNSTR, count);
            let index = self.add(".gnu.version_d", header, versions.definitions);
            dynamic.push((elf::DT_VERDEF, AddressOf(index)));
            dynamic.push((elf::DT_VERDEFNUM, Number(count.into())));
        }
        if let count @ 1.. = versions.need_count {
            let header = encoder.gnu_verneed_section_header(DYNSTR, count);
            let index = self.add(".gnu.version_r", header, versions.needs);
            dynamic.push((elf::DT_VERNEED, AddressOf(index)));
            dynamic.push((elf::DT_VERNEEDNUM, Number(count.into())));
        }
        dynamic.push((elf::DT_NULL, Number(0)));
        Ok(dynamic)
    }

    /// Returns the section's index, or 0 for a region with no symbols.
    fn add_region(&mut self, region: Region) -> u32 {
        let extent = self.addresses.extent(region);
        if extent.size == 0 {
            return 0;
        }
        let (name, sh_type, flags) = match region {
            Region::Data => (".data", elf::SHT_PROGBITS, elf::SHF_WRITE),
            Region::Bss => (".bss", elf::SHT_NOBITS, elf::SHF_WRITE),
            Region::ReadOnly => (".rodata", elf::SHT_NOBITS, elf::SectionFlags(0)),
            Region::Code => (".text", elf::SHT_NOBITS, elf::SHF_EXECINSTR),
            Region::ThreadLocal => (".tbss", elf::SHT_NOBITS, elf::SHF_WRITE | elf::SHF_TLS),
        };
        let header = SectionHeader {
            sh_type,
            sh_flags: elf::SHF_ALLOC | flags,
            sh_size: extent.size,
            sh_addralign: extent.alignment,
            ..SectionHeader::default()
        };
        self.add(name, header, Vec::new())
    }

    /// GNU ld and gold print the contents of `.gnu.warning.NAME` when a program uses that symbol.
    fn add_warnings(&mut self) {
        for symbol in self.interface.symbols.iter().filter(|it| !it.undefined) {
            if let Some(warning) = &symbol.warning {
                let header = SectionHeader {
                    sh_type: elf::SHT_PROGBITS,
                    sh_addralign: 1,
                    ..SectionHeader::default()
                };
                let name = format!(".gnu.warning.{}", symbol.name);
                self.add(name, header, format!("{warning}\0").into_bytes());
            }
        }
    }

    fn add_section_names(&mut self) -> Result<(), Error> {
        let own_name = ".shstrtab";
        let mut names = Names::new();
        let header = SectionHeader {
            sh_name: names.add(own_name)?,
            ..self.encoder.strtab_section_header()
        };
        for section in &mut self.sections {
            section.header.sh_name = names.add(&section.name)?;
        }
        self.add(own_name, header, names.into_table());
        Ok(())
    }

    fn encode_symbols(
        &self,
        name_offsets: &[u32],
        regions: [u32; Region::ALL.len()],
    ) -> Result<Vec<u8>, Error> {
        let symbols = &self.interface.symbols;
        let mut table = Vec::with_capacity((1 + symbols.len()) * self.encoder.sym_size() as usize);
        self.encoder.null_symbol(&mut table);
        for ((symbol, &st_name), place) in
            symbols.iter().zip(name_offsets).zip(&self.addresses.places)
        {
            let (st_shndx, st_value) = match place {
                Some(place) => {
                    let index = regions[place.region as usize];
                    let start = match place.region {
                        Region::ThreadLocal => 0,
                        _ => self.sections[index as usize - 1].header.sh_addr,
                    };
                    (elf::SymbolSection::new(index), start + place.offset)
                }
                None if symbol.undefined => (elf::SHN_UNDEF, 0),
                None => (elf::SHN_ABS, symbol.absolute.unwrap_or(0)),
            };
            let st_size = symbol.size.unwrap_or(0);
            if !self.encoder.is_64() && u32::try_from(st_value.max(st_size)).is_err() {
                fail!(
                    "the size or value of `{}` does not fit in 32 bits",
                    symbol.name
                );
            }
            let entry = Sym {
                section: None,
                st_name,
                st_info: info(symbol),
                st_other: other(symbol, self.target),
                st_shndx,
                st_value,
                st_size,
            };
            self.encoder.symbol(&mut table, &entry);
        }
        Ok(table)
    }

    fn encode_file(self, layout: &Layout) -> Result<Vec<u8>, Error> {
        let (encoder, target) = (self.encoder, self.target);
        let uses_gnu_extensions = || {
            let mut symbols = self.interface.symbols.iter();
            symbols.any(|symbol| symbol.unique || symbol.indirect)
        };
        let header = FileHeader {
            os_abi: match target.os_abi {
                0 if uses_gnu_extensions() => elf::ELFOSABI_GNU,
                os_abi => elf::OsAbi(os_abi),
            },
            abi_version: 0,
            e_type: elf::ET_DYN,
            e_machine: target.arch.machine(),
            e_entry: 0,
            e_flags: elf::FileFlags(target.flags),
        };
        let section_count = self.sections.len() as u32 + 1;
        let positions = FileHeaderLayout {
            e_phoff: encoder.file_header_size(),
            segment_num: layout.segments.len() as u32,
            e_shoff: layout.section_headers_offset,
            section_num: section_count,
            shstrtab_index: section_count - 1,
        };

        let size = positions.e_shoff + u64::from(section_count) * encoder.section_header_size();
        let mut file = Vec::with_capacity(size as usize);
        let encoded = encoder.file_header(&mut file, &header, &positions);
        encoded.map_err(Error::new)?;
        for segment in &layout.segments {
            encoder.program_header(&mut file, segment);
        }
        for section in &self.sections {
            file.resize(section.header.sh_offset as usize, 0);
            file.extend(&section.contents);
        }
        file.resize(positions.e_shoff as usize, 0);
        encoder.null_section_header(&mut file, &positions);
        for section in &self.sections {
            encoder.section_header(&mut file, &section.header);
        }
        Ok(file)
    }
}

fn info(symbol: &Symbol) -> elf::SymbolInfo {
    let binding = match symbol {
        Symbol { unique: true, .. } => elf::STB_GNU_UNIQUE,
        Symbol { weak: true, .. } => elf::STB_WEAK,
        _ => elf::STB_GLOBAL,
    };
    let kind = match symbol.kind {
        SymbolType::NoType => elf::STT_NOTYPE,
        SymbolType::Func if symbol.indirect => elf::STT_GNU_IFUNC,
        SymbolType::Func => elf::STT_FUNC,
        SymbolType::Object => elf::STT_OBJECT,
        SymbolType::Tls => elf::STT_TLS,
    };
    elf::SymbolInfo::new(binding, kind)
}

fn other(symbol: &Symbol, target: ElfTarget) -> elf::SymbolOther {
    let mut bits = 0;
    if symbol.protected {
        bits |= elf::STV_PROTECTED.0;
    }
    if symbol.variant_call {
        bits |= variant_call_bit(target.arch.machine());
    }
    elf::SymbolOther(bits)
}
