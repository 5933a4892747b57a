//! Reads the notes in which firmware keeps its descriptors, type descriptions and origins.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use linkage::format::unloaded::NoteKind;

use crate::budget::Budget;
use crate::memory::{Abi, Memory};
use crate::notes::{self, Note, malformed};
use crate::{Result, limits};

/// The tables and origins in the notes of one file.
#[derive(Debug, Default)]
pub(crate) struct Unloaded {
    pub tables: Vec<Table>,
    pub origins: Origins,
    /// Which of the sections has the note of each table, by its identity.
    pub sections: HashMap<u64, usize>,
}

/// Where each record was written, by its address.
pub(crate) type Origins = HashMap<u64, Origin>;

/// A set, a registry, or a table of functions or of all registries.
#[derive(Debug)]
pub(crate) struct Table {
    pub id: u64,
    /// The addresses of its entries or records.
    pub bounds: Range<u64>,
    pub description: Flattened,
}

#[derive(Debug)]
pub(crate) struct Origin {
    /// The line, the column and the ordinal.
    pub position: [u32; 3],
    pub text: Vec<u8>,
}

/// A descriptor with all that it leads to. Offsets stand for addresses.
#[derive(Debug)]
pub(crate) struct Flattened {
    abi: Abi,
    bytes: Vec<u8>,
}

impl Memory for Flattened {
    fn abi(&self) -> Abi {
        self.abi
    }

    fn read(&self, address: u64, len: usize) -> Option<Cow<'_, [u8]>> {
        let rest = self.bytes.get(usize::try_from(address).ok()?..)?;
        rest.get(..len).map(Cow::Borrowed)
    }
}

impl Unloaded {
    /// Reads the contents of notes sections.
    pub fn parse<'a>(abi: Abi, sections: impl IntoIterator<Item = &'a [u8]>) -> Result<Self> {
        let (mut pieces, mut others) = (BTreeMap::new(), BTreeMap::new());
        let mut budget = Budget::new(limits::SET);
        let mut unloaded = Self::default();
        let sections = sections.into_iter().enumerate();
        for (section, note) in
            sections.flat_map(|(index, bytes)| notes::split(bytes).map(move |note| (index, note)))
        {
            let Note::Binary(body) = note? else { continue };
            budget.spend(1)?;
            budget.spend_bytes(body.len() as u64)?;
            let (&[kind], rest) = body.split_first_chunk().ok_or_else(malformed)?;
            let (id, fields) = rest.split_first_chunk::<8>().ok_or_else(malformed)?;
            let id = abi.integer(id) as u64;
            match NoteKind::from_number(kind.into()) {
                // The compiler may write a piece more than once.
                Some(NoteKind::Piece) => {
                    let (offset, bytes) = fields.split_first_chunk::<4>().ok_or_else(malformed)?;
                    pieces.insert((id, abi.integer(offset) as usize), bytes);
                }
                Some(kind) => {
                    unloaded
                        .sections
                        .extend((kind == NoteKind::Table).then_some((id, section)));
                    others.insert(id, (kind, fields));
                }
                // The format lets a release add kinds of note.
                None => {}
            }
        }

        for (id, (kind, fields)) in others {
            let mut bytes = Vec::new();
            for (&(_, offset), piece) in pieces.range((id, 0)..=(id, usize::MAX)) {
                if offset != bytes.len() {
                    return Err(malformed());
                }
                bytes.extend(*piece);
            }
            unloaded
                .add(abi, id, kind, fields, bytes)
                .ok_or_else(malformed)?;
        }
        Ok(unloaded)
    }

    fn add(
        &mut self,
        abi: Abi,
        id: u64,
        kind: NoteKind,
        fields: &[u8],
        bytes: Vec<u8>,
    ) -> Option<()> {
        let word = |index| abi.word_at(fields, index * abi.word_size);
        if kind == NoteKind::Origin {
            let &[line, column, ordinal] = fields.get(abi.word_size..)?.as_chunks::<4>().0 else {
                return None;
            };
            let position = [line, column, ordinal].map(|number| abi.integer(&number) as u32);
            self.origins.insert(
                word(0)?,
                Origin {
                    position,
                    text: bytes,
                },
            );
        } else {
            // The linker leaves its own bounds null if a script places the section.
            let pair = if word(1)? == 0 { 2 } else { 0 };
            let (bounds, description) = (word(pair)?..word(pair + 1)?, Flattened { abi, bytes });
            self.tables.push(Table {
                id,
                bounds,
                description,
            });
        }
        Some(())
    }
}
