//! ELF's dynamic relocations. They are found through the program headers, which stripping leaves alone.

use linkage_inspect_stub::dynamic::Dynamic;
use object::elf::{self, RelocationType};
use object::read::elf::{Crel, ElfFile, FileHeader, RelrIterator, Sym};
use object::{Object, ReadRef, StringTable};

use super::fixups::Fixups;
use crate::{Error, Result};

/// The relocation types that put a pointer in data.
struct Types {
    /// The image's base plus the addend.
    relative: RelocationType,
    /// The result of a resolver at that address. The resolver has the function's name, so it stands for it.
    indirect: RelocationType,
    /// A symbol plus the addend.
    absolute: RelocationType,
    /// The same for a pointer in a packed struct, which only PowerPC tells apart.
    unaligned: RelocationType,
    copy: RelocationType,
}

impl Types {
    #[rustfmt::skip]
    fn of(machine: elf::Machine, is_64: bool) -> Option<Self> {
        use elf::*;
        let (relative, indirect, absolute, copy) = match (machine, is_64) {
            (EM_X86_64, true) => (R_X86_64_RELATIVE, R_X86_64_IRELATIVE, R_X86_64_64, R_X86_64_COPY),
            (EM_X86_64, false) => (R_X86_64_RELATIVE, R_X86_64_IRELATIVE, R_X86_64_32, R_X86_64_COPY),
            (EM_386, false) => (R_386_RELATIVE, R_386_IRELATIVE, R_386_32, R_386_COPY),
            (EM_AARCH64, true) => (R_AARCH64_RELATIVE, R_AARCH64_IRELATIVE, R_AARCH64_ABS64, R_AARCH64_COPY),
            (EM_ARM, false) => (R_ARM_RELATIVE, R_ARM_IRELATIVE, R_ARM_ABS32, R_ARM_COPY),
            (EM_PPC, false) => (R_PPC_RELATIVE, R_PPC_IRELATIVE, R_PPC_ADDR32, R_PPC_COPY),
            (EM_PPC64, true) => (R_PPC64_RELATIVE, R_PPC64_IRELATIVE, R_PPC64_ADDR64, R_PPC64_COPY),
            (EM_RISCV, true) => (R_RISCV_RELATIVE, R_RISCV_IRELATIVE, R_RISCV_64, R_RISCV_COPY),
            (EM_RISCV, false) => (R_RISCV_RELATIVE, R_RISCV_IRELATIVE, R_RISCV_32, R_RISCV_COPY),
            (EM_LOONGARCH, true) => (R_LARCH_RELATIVE, R_LARCH_IRELATIVE, R_LARCH_64, R_LARCH_COPY),
            (EM_S390, true) => (R_390_RELATIVE, R_390_IRELATIVE, R_390_64, R_390_COPY),
            _ => return None,
        };
        let unaligned = match machine {
            EM_PPC => R_PPC_UADDR32,
            EM_PPC64 => R_PPC64_UADDR64,
            _ => absolute,
        };
        Some(Self { relative, indirect, absolute, unaligned, copy })
    }
}

pub fn read<Elf: FileHeader>(file: &ElfFile<Elf>, fixups: &mut Fixups) -> Result<()> {
    let (header, endian) = (file.elf_header(), file.endian());
    let dynamic = Dynamic::<Elf>::find(endian, file.elf_program_headers(), file.data())?;
    if dynamic.entries.is_empty() {
        return Ok(());
    }
    if header.e_type(endian) == elf::ET_DYN {
        fixups.image_can_move();
    }
    if dynamic
        .value(elf::DT_ANDROID_REL)
        .or(dynamic.value(elf::DT_ANDROID_RELA))
        .is_some()
    {
        return Err(Error::Unsupported(
            "Android's packed relocations cannot be read; link with `--pack-dyn-relocs=relr` or `none`".to_owned(),
        ));
    }
    let types = Types::of(header.e_machine(endian), header.is_class_64()).ok_or_else(|| {
        Error::Unsupported(format!(
            "the relocations of {:?} programs cannot be read",
            file.architecture()
        ))
    })?;
    let strings: &[u8] = dynamic.table(elf::DT_STRTAB, elf::DT_STRSZ)?;
    let relocator = Relocator::<Elf> {
        types,
        endian,
        ignores_local_symbols: header.e_machine(endian) == elf::EM_PPC,
        symbols: dynamic.bytes_from(elf::DT_SYMTAB)?,
        strings: StringTable::new(strings),
    };

    for (start, size) in [
        (elf::DT_RELR, elf::DT_RELRSZ),
        (elf::DT_ANDROID_RELR, elf::DT_ANDROID_RELRSZ),
    ] {
        for place in RelrIterator::<Elf>::new(endian, dynamic.table(start, size)?) {
            fixups.keep(place.into())?;
        }
    }
    for rel in dynamic.table::<Elf::Rel>(elf::DT_REL, elf::DT_RELSZ)? {
        relocator.apply(fixups, Crel::from_rel(rel, endian), None)?;
    }
    for rela in dynamic.table::<Elf::Rela>(elf::DT_RELA, elf::DT_RELASZ)? {
        let relocation = Crel::from_rela(rela, endian, false);
        relocator.apply(fixups, relocation, Some(relocation.r_addend))?;
    }
    Ok(())
}

/// Applies relocations that come with a type.
struct Relocator<'data, Elf: FileHeader> {
    types: Types,
    /// On 32-bit PowerPC the addend to a local symbol is the whole address.
    ignores_local_symbols: bool,
    endian: Elf::Endian,
    symbols: &'data [u8],
    strings: StringTable<'data>,
}

impl<Elf: FileHeader> Relocator<'_, Elf> {
    /// Without an `addend`, the word to be relocated holds it.
    fn apply(&self, fixups: &mut Fixups, relocation: Crel, addend: Option<i64>) -> Result<()> {
        let Crel {
            r_offset: place,
            r_type,
            r_sym,
            ..
        } = relocation;
        let Types {
            relative,
            indirect,
            absolute,
            unaligned,
            copy,
        } = self.types;
        if ![relative, indirect, absolute, unaligned, copy].contains(&r_type) {
            return Ok(());
        }
        let addend = match addend {
            Some(addend) => addend,
            None => fixups.stored_word(place)?.cast_signed(),
        };
        if r_type == relative || r_type == indirect || r_sym == 0 {
            return fixups.point(place, addend.cast_unsigned());
        }
        let offset = u64::from(r_sym) * size_of::<Elf::Sym>() as u64;
        let symbol = self.symbols.read_at::<Elf::Sym>(offset);
        let symbol =
            symbol.map_err(|()| Error::damaged("a relocation's symbol lies outside the file"))?;
        let name = || symbol.name(self.endian, self.strings);
        if r_type == copy {
            fixups.copy(place, symbol.st_size(self.endian).into(), name()?)
        } else if symbol.is_undefined(self.endian) {
            fixups.import(place, name()?, addend)
        } else if self.ignores_local_symbols && symbol.is_local() {
            fixups.point(place, addend.cast_unsigned())
        } else {
            fixups.point(
                place,
                symbol
                    .st_value(self.endian)
                    .into()
                    .wrapping_add_signed(addend),
            )
        }
    }
}
