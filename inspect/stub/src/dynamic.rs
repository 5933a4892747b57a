//! An ELF file's dynamic table, and the tables that it leads to.

use object::Pod;
use object::elf::{self, DynamicTag};
use object::read::elf::{Dyn, FileHeader, ProgramHeader};

use crate::Error;
use crate::error::fail;

/// The dynamic table of one file.
pub struct Dynamic<'a, Elf: FileHeader> {
    /// Those before the terminator.
    pub entries: &'a [Elf::Dyn],
    endian: Elf::Endian,
    segments: &'a [Elf::ProgramHeader],
    file: &'a [u8],
}

impl<'a, Elf: FileHeader> Dynamic<'a, Elf> {
    /// Takes `entries` up to their terminator.
    pub fn new(
        entries: &'a [Elf::Dyn],
        endian: Elf::Endian,
        segments: &'a [Elf::ProgramHeader],
        file: &'a [u8],
    ) -> Self {
        let mut runs = entries.split(|entry| entry.d_tag(endian) == elf::DT_NULL);
        let entries = runs.next().unwrap_or_default();
        Self {
            entries,
            endian,
            segments,
            file,
        }
    }

    /// Finds the table through the program headers, which stripping leaves alone. A static file's is empty.
    pub fn find(
        endian: Elf::Endian,
        segments: &'a [Elf::ProgramHeader],
        file: &'a [u8],
    ) -> Result<Self, Error> {
        let found = segments
            .iter()
            .find_map(|segment| segment.dynamic(endian, file).transpose());
        let entries = found.transpose().map_err(Error::new)?.unwrap_or_default();
        Ok(Self::new(entries, endian, segments, file))
    }

    /// The value of the first entry with this tag.
    pub fn value(&self, tag: DynamicTag) -> Option<u64> {
        let entry = self
            .entries
            .iter()
            .find(|entry| entry.d_tag(self.endian) == tag);
        entry.map(|entry| entry.val(self.endian))
    }

    /// The bytes from the address that `tag` gives to the end of their segment; none without the tag.
    pub fn bytes_from(&self, tag: DynamicTag) -> Result<&'a [u8], Error> {
        let Some(address) = self.value(tag) else {
            return Ok(&[]);
        };
        let rest = |segment: &Elf::ProgramHeader| {
            let offset = address.checked_sub(segment.p_vaddr(self.endian).into())?;
            let contents = segment.data(self.endian, self.file).ok()?;
            let rest = contents.get(usize::try_from(offset).ok()?..)?;
            (segment.p_type(self.endian) == elf::PT_LOAD && !rest.is_empty()).then_some(rest)
        };
        match self.segments.iter().find_map(rest) {
            Some(rest) => Ok(rest),
            None => fail!("no segment holds the table at {address:#x}"),
        }
    }

    /// The table whose address and size in bytes these tags give.
    pub fn table<T: Pod>(&self, start: DynamicTag, size: DynamicTag) -> Result<&'a [T], Error> {
        let Some(size @ 1..) = self.value(start).and(self.value(size)) else {
            return Ok(&[]);
        };
        let bytes = self
            .bytes_from(start)?
            .get(..size.try_into().unwrap_or(usize::MAX));
        match bytes.map(object::pod::slice_from_all_bytes) {
            Some(Ok(table)) => Ok(table),
            _ => fail!(
                "a dynamic table is misaligned, ends within an entry or lies outside the file"
            ),
        }
    }
}
