//! The object files in an rlib or a static library that may register something.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use linkage::format::{COFF_NOTES, ELF_NOTES, MACHO_NOTES, MAGIC};
use memchr::memmem;
use object::read::archive::ArchiveFile;
use object::{
    BinaryFormat, FileKind, Object, ObjectSection, ObjectSymbol, SectionFlags, SymbolFlags,
    archive, elf, macho,
};

use super::Error;
use crate::input;

const METADATA_MEMBER: &[u8] = b"lib.rmeta";

#[derive(Default)]
pub(super) struct Archive {
    pub members: Vec<Member>,
    /// The stem of every member, also of those that register nothing.
    pub stems: HashSet<String>,
    /// Whether rustc made any member.
    pub has_rust: bool,
}

pub(super) struct Member {
    pub archive: PathBuf,
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Member {
    /// rustc calls its object files `CRATE-HASH.….rcgu.o`.
    pub fn crate_name(&self) -> &str {
        match self.name.ends_with(".rcgu.o") {
            true => self.name.split(['-', '.']).next().unwrap_or_default(),
            false => &self.name,
        }
    }

    /// It has `used` statics of its own, which matter only where other code needs their object files.
    pub fn is_standard_library(&self) -> bool {
        ["std", "core", "alloc", "compiler_builtins"].contains(&self.crate_name())
    }

    /// Reads an object file that is in no archive.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes = input::read(path, |_| Ok(())).map_err(Error::binary(path))?;
        Ok(Self {
            archive: path.to_owned(),
            name: String::new(),
            bytes,
        })
    }
}

impl Archive {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let archive =
            input::read(path, check_signature).and_then(|bytes| Self::parse(path, &bytes));
        archive.map_err(Error::binary(path))
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> crate::Result<Self> {
        check_signature(bytes)?;
        let mut archive = Self::default();
        archive.add(path, bytes, true)?;
        Ok(archive)
    }

    fn add(&mut self, path: &Path, bytes: &[u8], is_outermost: bool) -> crate::Result<()> {
        for member in ArchiveFile::parse(bytes)?.members() {
            let member = member?;
            let contents = member.data(bytes);
            let contents = contents.map_err(|_| crate::Error::Truncated { size: bytes.len() })?;
            let name = String::from_utf8_lossy(member.name());
            let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
            self.stems.extend(name.split('.').next().map(str::to_owned));
            self.has_rust |= name.ends_with(".rcgu.o");
            if let Some(library) = packed_library(contents).filter(|_| is_outermost) {
                self.add(path, library, false)?;
            } else if member.name() != METADATA_MEMBER && may_register(name, contents)? {
                self.members.push(Member {
                    archive: path.to_owned(),
                    name: name.to_owned(),
                    bytes: contents.to_vec(),
                });
            }
        }
        Ok(())
    }
}

/// An rlib keeps a C library that is linked with `+whole-archive` in one piece, inside an object file.
fn packed_library(member: &[u8]) -> Option<&[u8]> {
    let wrapper = object::File::parse(member).ok()?;
    wrapper.section_by_name(".bundled_lib")?.data().ok()
}

fn check_signature(start: &[u8]) -> crate::Result<()> {
    let refuse = |message: &str| Err(crate::Error::Unsupported(message.to_owned()));
    match start.first_chunk() {
        _ if start.is_empty() => Err(crate::Error::Empty),
        Some(&archive::MAGIC) => Ok(()),
        Some(&archive::THIN_MAGIC) => {
            refuse("thin archives cannot be read; name the library that rustc made")
        }
        _ => refuse("this is not a static library"),
    }
}

fn may_register(name: &str, contents: &[u8]) -> crate::Result<bool> {
    let refuse = |reason: &str| Err(crate::Error::Unsupported(format!("`{name}` {reason}")));
    if contents.starts_with(b"BC\xc0\xde") || contents.starts_with(b"\xde\xc0\x17\x0b") {
        // C code compiled for LTO is common in `-sys` crates, and seldom has entries.
        return match name.ends_with(".rcgu.o") {
            true => refuse("holds only LLVM bitcode; build without `-C linker-plugin-lto`"),
            false => Ok(false),
        };
    }
    if contents.starts_with(b"\0asm") {
        return refuse("is WebAssembly, whose sets are gathered at run time; check a native build");
    }
    if matches!(FileKind::parse(contents), Err(_) | Ok(FileKind::CoffImport)) {
        return Ok(false);
    }
    let file = object::File::parse(contents)?;
    let has_section = file.sections().any(|section| {
        let name = section.name().unwrap_or_default();
        let is_retained = matches!(section.flags(), SectionFlags::Elf { sh_flags, .. } if sh_flags.contains(elf::SHF_GNU_RETAIN));
        is_retained || is_notes(name) || is_chosen(file.format(), name)
    });
    let is_retained = |symbol: object::Symbol| matches!(symbol.flags(), SymbolFlags::MachO { n_desc, .. } if n_desc.contains(macho::N_NO_DEAD_STRIP));
    // The library's own files have the description of an init function's priority.
    Ok(has_section
        || name.starts_with("linkage-")
        || (file.format() == BinaryFormat::MachO && file.symbols().any(is_retained))
        || memmem::find(contents, &MAGIC).is_some())
}

pub(super) fn is_notes(section: &str) -> bool {
    [ELF_NOTES, COFF_NOTES, MACHO_NOTES].contains(&section)
}

/// Whether a user or our macros may have chosen the section's name, and not a compiler.
pub(super) fn is_chosen(format: BinaryFormat, section: &str) -> bool {
    const ELF_FAMILIES: &str = "text rodata data bss tdata tbss sdata sbss srodata ARM riscv eh_frame eh_frame_hdr \
        gcc_except_table got init_array fini_array preinit_array ctors dtors rel rela symtab strtab shstrtab \
        group comment note llvmbc llvmcmd llvm_addrsig llvm";
    const APPLE_SECTIONS: [&str; 12] = [
        "__text",
        "__const",
        "__data",
        "__bss",
        "__common",
        "__cstring",
        "__literal",
        "__thread_",
        "__debug_",
        "__apple_",
        "__eh_frame",
        "__compact_unwind",
    ];
    match format {
        BinaryFormat::Coff => section.ends_with("$b"),
        BinaryFormat::MachO => !APPLE_SECTIONS.iter().any(|own| section.starts_with(own)),
        _ if section.starts_with(super::firmware::RAM_SECTIONS) => true,
        _ => match section
            .strip_prefix('.')
            .and_then(|rest| rest.split('.').next())
        {
            Some(family) => {
                !family.starts_with("debug")
                    && !ELF_FAMILIES.split_whitespace().any(|own| own == family)
            }
            None => !section.is_empty(),
        },
    }
}

/// What an rlib tells rustc about itself.
pub(super) fn metadata(rlib: &[u8]) -> Option<&[u8]> {
    let mut members = ArchiveFile::parse(rlib)
        .ok()?
        .members()
        .map_while(Result::ok);
    let member = members.find(|member| member.name() == METADATA_MEMBER)?;
    member.data(rlib).ok()
}
