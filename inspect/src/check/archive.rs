//! The object files in an rlib or a static library that may register something.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use linkage::format::{COFF_NOTES, ELF_NOTES, MACHO_NOTES, MAGIC};
use memchr::memmem;
use object::read::archive::ArchiveFile;
use object::{BinaryFormat, FileKind, Object, ObjectSection, archive};

use super::Error;
use crate::limits;

const METADATA_MEMBER: &[u8] = b"lib.rmeta";

#[derive(Default)]
pub(super) struct Archive {
    pub members: Vec<Member>,
    /// The stem of every member, also of those that register nothing.
    pub stems: HashSet<String>,
}

pub(super) struct Member {
    pub archive: PathBuf,
    name: String,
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
}

impl Archive {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut archive = Self::default();
        let added = read_file(path).and_then(|bytes| archive.add(path, &bytes, true));
        added.map_err(Error::binary(path))?;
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

/// Looks at the start first, so that a huge or endless file of another kind is refused at once.
fn read_file(path: &Path) -> crate::Result<Vec<u8>> {
    let refuse = |message: &str| Err(crate::Error::Unsupported(message.to_owned()));
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    (&mut file)
        .take(archive::MAGIC.len() as u64)
        .read_to_end(&mut bytes)?;
    if bytes.is_empty() {
        return Err(crate::Error::Empty);
    } else if bytes == archive::THIN_MAGIC {
        return refuse("thin archives cannot be read; name the library that rustc made");
    } else if bytes != archive::MAGIC {
        return refuse("this is not a static library");
    }
    limits::FILE.admit(file.metadata()?.len())?;
    file.take(limits::FILE.most).read_to_end(&mut bytes)?;
    Ok(bytes)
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
    let mut names = file.sections().filter_map(|section| section.name().ok());
    let has_section = names.any(|name| is_notes(name) || may_hold_entries(file.format(), name));
    Ok(has_section || memmem::find(contents, &MAGIC).is_some())
}

pub(super) fn is_notes(section: &str) -> bool {
    [ELF_NOTES, COFF_NOTES, MACHO_NOTES].contains(&section)
}

/// A set may have a section of nearly any name, and is declared in another file. This only saves memory.
fn may_hold_entries(format: BinaryFormat, section: &str) -> bool {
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
        _ => !section.is_empty() && !section.starts_with('.'),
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
