//! Collects what a loader would write, in terms that are the same for every format.

use std::ops::Range;

use super::names::Names;
use super::segments::Segments;
use crate::budget::Budget;
use crate::{Abi, Error, Result, limits};

/// What is left of the relocations once they are applied.
#[derive(Default)]
pub struct Relocated {
    /// Whether the image can move, so that each pointer has a relocation.
    pub lists_every_pointer: bool,
    /// A bit for each byte of the file, set where a pointer starts.
    pointers: Vec<u8>,
    /// A pointer to another image gets an unused address: this one, plus its index in `imports`.
    first_import: u64,
    /// For each pointer to another image: where the file has its symbol's name, and the offset from that symbol.
    imports: Vec<(Range<usize>, i64)>,
    /// The variables that the loader copies in from other images, by rising address, with their names.
    copies: Vec<(Range<u64>, Range<usize>)>,
}

impl Relocated {
    pub fn is_pointer(&self, file_offset: usize) -> bool {
        self.pointers[file_offset / 8] & 1 << (file_offset % 8) != 0
    }

    /// The place of the name of the imported symbol that `address` stands for, and the offset from that symbol.
    #[inline]
    pub fn import(&self, address: u64) -> Option<(Range<usize>, i64)> {
        let index = usize::try_from(address.wrapping_sub(self.first_import));
        index
            .ok()
            .and_then(|index| self.imports.get(index).cloned())
            .or_else(|| {
                let after = self
                    .copies
                    .partition_point(|(addresses, _)| addresses.start <= address);
                let (addresses, name) = self.copies[..after].last()?;
                addresses
                    .contains(&address)
                    .then(|| (name.clone(), (address - addresses.start) as i64))
            })
    }
}

/// The file stays borrowed while its tables are read, so the writes are made afterwards.
pub struct Fixups<'data> {
    file: &'data [u8],
    segments: &'data Segments,
    abi: Abi,
    names: Names<'data>,
    budget: Budget,
    writes: Vec<(usize, u64)>,
    relocated: Relocated,
}

impl<'data> Fixups<'data> {
    pub fn new(file: &'data [u8], segments: &'data Segments, abi: Abi) -> Self {
        let ceiling = if abi.word_size == 8 {
            u64::MAX
        } else {
            u32::MAX.into()
        };
        Self {
            file,
            segments,
            abi,
            names: Names::new(file),
            budget: Budget::new(limits::RELOCATIONS),
            writes: Vec::new(),
            relocated: Relocated {
                pointers: vec![0; file.len().div_ceil(8)],
                first_import: segments
                    .free_addresses(limits::IMPORTS.most, ceiling)
                    .unwrap_or(ceiling / 2),
                ..Relocated::default()
            },
        }
    }

    /// Says that every pointer in the image has a relocation.
    pub fn image_can_move(&mut self) {
        self.relocated.lists_every_pointer = true;
    }

    /// The word at `place` before it is relocated.
    pub fn stored_word(&self, place: u64) -> Result<u64> {
        Ok(self
            .file_offset(place)?
            .and_then(|offset| self.abi.word_at(self.file, offset))
            .unwrap_or_default())
    }

    /// The word at `place` is a pointer, and is right as it stands.
    pub fn keep(&mut self, place: u64) -> Result<()> {
        self.mark(place).map(drop)
    }

    /// The word at `place` points at `target`.
    pub fn point(&mut self, place: u64, target: u64) -> Result<()> {
        if let Some(offset) = self.mark(place)? {
            self.writes.push((offset, target));
        }
        Ok(())
    }

    /// The word at `place` points `addend` bytes past another image's symbol.
    pub fn import(&mut self, place: u64, name: &[u8], addend: i64) -> Result<()> {
        let index = self.relocated.imports.len() as u64;
        limits::IMPORTS.admit(index + 1)?;
        self.relocated
            .imports
            .push((self.names.place(name)?, addend));
        self.point(place, self.relocated.first_import + index)
    }

    /// The loader fills `size` bytes at `place` from another image's symbol.
    pub fn copy(&mut self, place: u64, size: u64, name: &[u8]) -> Result<()> {
        limits::IMPORTS.admit(self.relocated.copies.len() as u64 + 1)?;
        self.relocated
            .copies
            .push((place..place.saturating_add(size), self.names.place(name)?));
        Ok(())
    }

    /// The words to store, by offset in the file.
    pub fn finish(mut self) -> (Vec<(usize, u64)>, Relocated) {
        self.relocated
            .copies
            .sort_by_key(|(addresses, _)| addresses.start);
        (self.writes, self.relocated)
    }

    fn mark(&mut self, place: u64) -> Result<Option<usize>> {
        self.budget.spend(1)?;
        // Opcodes can repeat a relocation endlessly, but a real one needs a word of the file.
        if self.budget.spent() > self.file.len() as u64 {
            return Err(Error::damaged("it has more relocations than bytes"));
        }
        let offset = self.file_offset(place)?;
        if let Some(offset) = offset {
            self.relocated.pointers[offset / 8] |= 1 << (offset % 8);
        }
        Ok(offset)
    }

    /// `None` for a word that is loaded but not stored, as in PowerPC's procedure table.
    fn file_offset(&self, place: u64) -> Result<Option<usize>> {
        let part = self.segments.stored_part(place, self.abi.word_size);
        let part = part.ok_or_else(|| {
            Error::damaged(format!("a relocation at {place:#x} is in no segment"))
        })?;
        Ok((part.len() == self.abi.word_size).then_some(part.start))
    }
}
