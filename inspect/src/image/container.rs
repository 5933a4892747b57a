//! Gets from a path to one linked image, or says what the file is instead.

use std::cell::Cell;
use std::ops::Range;
use std::path::Path;

use linkage_inspect_stub::debug_file::{self, is_debug_file};
use object::read::macho::{FatArch, MachOFatFile};
use object::{
    Architecture, BinaryFormat, FileKind, Object, ObjectKind, ReadRef, SubArchitecture, macho,
};

use crate::{Error, Result, input};

/// How each supported file starts.
const SIGNATURES: [&[u8]; 8] = [
    b"\x7fELF",
    b"MZ",
    b"\xce\xfa\xed\xfe",
    b"\xcf\xfa\xed\xfe",
    b"\xfe\xed\xfa\xce",
    b"\xfe\xed\xfa\xcf",
    b"\xca\xfe\xba\xbe",
    b"\xca\xfe\xba\xbf",
];

pub fn read(path: &Path) -> Result<Vec<u8>> {
    input::read(path, check_signature)
}

fn check_signature(bytes: &[u8]) -> Result<()> {
    if SIGNATURES
        .iter()
        .any(|signature| bytes.starts_with(signature))
    {
        return Ok(());
    }
    Err(match FileKind::parse(bytes) {
        _ if bytes.is_empty() => Error::Empty,
        _ if bytes.starts_with(b"\0asm") => Error::Unsupported(
            "WebAssembly modules cannot be read: their sets are gathered at run time; inspect a native build".to_owned(),
        ),
        _ if bytes.starts_with(b"Microsoft C/C++ MSF") => Error::Unsupported(debug_file::REFUSAL.to_owned()),
        Ok(FileKind::Archive) => not_linked("an archive"),
        Ok(FileKind::Coff | FileKind::CoffBig) => not_linked("an object file"),
        _ => Error::NotABinary,
    })
}

fn not_linked(what: &str) -> Error {
    Error::Unsupported(format!(
        "this is {what}, and sets exist only after linking; name the program or shared library"
    ))
}

/// The image for `architecture` if the file is fat, and the names of the other images.
pub fn thin(mut bytes: Vec<u8>, architecture: Option<&str>) -> Result<(Vec<u8>, Vec<String>)> {
    check_signature(&bytes)?;
    let mut slices = match FileKind::parse(&*bytes) {
        Ok(FileKind::MachOFat32) => slices::<macho::FatArch32>(&bytes)?,
        Ok(FileKind::MachOFat64) => slices::<macho::FatArch64>(&bytes)?,
        _ => return Ok((bytes, Vec::new())),
    };
    let chosen = slices
        .iter()
        .position(|(name, _)| architecture.is_none_or(|wanted| wanted == name));
    let chosen = chosen.map(|index| slices.remove(index));
    let others = slices.into_iter().map(|(name, _)| name).collect();
    let Some((_, range)) = chosen else {
        let name = architecture.unwrap_or_default().to_owned();
        return Err(Error::NotFound {
            what: "architecture",
            name,
            known: others,
        });
    };
    bytes.truncate(range.end);
    bytes.drain(..range.start);
    check_signature(&bytes)?;
    Ok((bytes, others))
}

fn slices<Fat: FatArch>(bytes: &[u8]) -> Result<Vec<(String, Range<usize>)>> {
    // Java's class files have the same signature, followed by a version of at least 45.
    const MOST: usize = 44;
    let truncated = || Error::Truncated { size: bytes.len() };
    let count = bytes
        .get(4..)
        .and_then(|rest| rest.first_chunk())
        .ok_or_else(truncated)?;
    if !(1..=MOST).contains(&(u32::from_be_bytes(*count) as usize)) {
        return Err(Error::NotABinary);
    }
    let slice = |arch: &Fat| {
        let (start, size) = arch.file_range();
        let range = super::segments::file_range(start, size, bytes.len())?;
        let name = object::File::parse(&bytes[range.clone()]).map(|file| architecture_name(&file));
        Ok((name.unwrap_or_else(|_| "unknown".to_owned()), range))
    };
    MachOFatFile::<Fat>::parse(bytes)
        .map_err(|_| truncated())?
        .arches()
        .iter()
        .map(slice)
        .collect()
}

/// Apple's files get the names that `lipo` gives them.
pub fn architecture_name(file: &object::File) -> String {
    match (file.format(), file.architecture(), file.sub_architecture()) {
        (BinaryFormat::MachO, _, Some(SubArchitecture::Arm64E)) => "arm64e".to_owned(),
        (BinaryFormat::MachO, Architecture::Aarch64, _) => "arm64".to_owned(),
        (_, architecture, _) => format!("{architecture:?}").to_lowercase(),
    }
}

pub fn parse(bytes: &[u8]) -> Result<object::File<'_>> {
    let overran = Cell::new(false);
    let watched = object::File::parse(Watched {
        bytes,
        overran: &overran,
    });
    if overran.get() {
        return Err(Error::Truncated { size: bytes.len() });
    }
    drop(watched);
    let file = object::File::parse(bytes)?;
    match (file.kind(), file.architecture()) {
        (ObjectKind::Relocatable, _) => Err(not_linked("an object file")),
        (ObjectKind::Core, _) => Err(Error::Unsupported(
            "core dumps cannot be read; name the program".to_owned(),
        )),
        (_, Architecture::Avr | Architecture::Msp430) => Err(Error::Unsupported(
            "programs with 16-bit pointers cannot be read".to_owned(),
        )),
        _ if is_debug_file(&file) => Err(Error::Unsupported(debug_file::REFUSAL.to_owned())),
        _ => Ok(file),
    }
}

/// Notices a read past the end, which `object` reports like any other fault, or passes over.
#[derive(Clone, Copy)]
struct Watched<'a> {
    bytes: &'a [u8],
    overran: &'a Cell<bool>,
}

impl<'a> ReadRef<'a> for Watched<'a> {
    fn len(self) -> Result<u64, ()> {
        ReadRef::len(self.bytes)
    }

    fn read_bytes_at(self, offset: u64, size: u64) -> Result<&'a [u8], ()> {
        self.bytes
            .read_bytes_at(offset, size)
            .inspect_err(|()| self.overran.set(true))
    }

    fn read_bytes_at_until(self, range: Range<u64>, delimiter: u8) -> Result<&'a [u8], ()> {
        self.bytes.read_bytes_at_until(range, delimiter)
    }
}
