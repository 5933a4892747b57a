//! The text notes: weak defaults, overrides, vectors and summaries.

use std::collections::HashMap;

use linkage::format::{NOTE_PREFIX, unloaded};

use crate::budget::Budget;
use crate::{Error, Result, limits};

/// The identity, and the symbol, of the handler for vectors that have none.
pub const DEFAULT_HANDLER: &str = linkage::format::DEFAULT_HANDLER;

/// What the notes of an image or an object file say. Each list is sorted by path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// The weak defaults.
    pub defaults: Vec<WeakDefault>,
    /// The overrides and interrupt handlers.
    pub overrides: Vec<Override>,
    /// The vector tables.
    pub vector_tables: Vec<VectorTable>,
    /// The IDs of the vectors that have a handler, in the tables of a runtime or a device crate.
    pub foreign_vectors: Vec<String>,
    /// The types that have a summary.
    pub summaries: Vec<TypeSummary>,
}

/// An item marked `weak`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WeakDefault {
    /// Its module path and name.
    pub path: String,
    /// What an override calls it.
    pub id: String,
    /// Its linker symbol.
    pub symbol: String,
}

/// An item that replaces a weak default, or handles a vector.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Override {
    /// Its module path and name.
    pub path: String,
    /// The default's `id`, the vector's name, or [`DEFAULT_HANDLER`].
    pub id: String,
}

/// A `vector_table!`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VectorTable {
    /// The path of its static.
    pub path: String,
    /// The names of its vectors, without the reserved slots.
    pub vectors: Vec<String>,
}

/// A type's `#[describe(summary = "…")]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TypeSummary {
    /// The type's module path and name.
    pub path: String,
    /// The template, which [`Summary::parse`](crate::Summary::parse) splits.
    pub template: String,
}

impl Notes {
    /// Reads the contents of notes sections.
    pub fn parse<'a>(sections: impl IntoIterator<Item = &'a [u8]>) -> Result<Self> {
        let mut notes = Self::default();
        let mut budget = Budget::new(limits::METADATA);
        for section in sections {
            budget.spend_bytes(section.len() as u64)?;
            for note in split(section) {
                if let Note::Text(text) = note? {
                    notes.add(str::from_utf8(text).map_err(|_| malformed())?, &mut budget)?;
                }
            }
        }
        notes.defaults.sort();
        notes.overrides.sort();
        notes.vector_tables.sort();
        notes.foreign_vectors.sort();
        notes.summaries.sort();
        Ok(notes)
    }

    /// Each override's path, by the identity of what it replaces.
    pub fn overrides_by_id(&self) -> HashMap<&str, &str> {
        self.overrides
            .iter()
            .map(|each| (&*each.id, &*each.path))
            .collect()
    }

    fn add(&mut self, note: &str, budget: &mut Budget) -> Result<()> {
        budget.spend(1 + note.matches(' ').count() as u64)?;
        let (prefix, rest) = first_field(note);
        if prefix != NOTE_PREFIX {
            let name = NOTE_PREFIX.trim_end_matches(char::is_numeric);
            return Err(match prefix.strip_prefix(name).map(str::parse) {
                Some(Ok(version)) if version > unloaded::VERSION.into() => {
                    Error::TooNew { version }
                }
                _ => malformed(),
            });
        }
        let (kind, rest) = first_field(rest);
        let (path, rest) = first_field(rest);
        let path = path.to_owned();
        match (kind, first_field(rest)) {
            ("weak", (_, "")) | ("override" | "summary" | "vector", ("", _)) => {
                return Err(malformed());
            }
            ("weak", (id, symbol)) => self.defaults.push(WeakDefault {
                path,
                id: id.into(),
                symbol: symbol.into(),
            }),
            ("override", (id, _)) => self.overrides.push(Override {
                path,
                id: id.into(),
            }),
            ("summary", (template, _)) => {
                let template = percent_decode(template).ok_or_else(malformed)?;
                self.summaries.push(TypeSummary { path, template });
            }
            ("vector", (id, _)) => self.foreign_vectors.push(id.into()),
            ("vectors", _) => {
                let vectors = rest.split_terminator(' ').map(str::to_owned).collect();
                self.vector_tables.push(VectorTable { path, vectors });
            }
            // The format lets a release add kinds of note.
            _ => {}
        }
        Ok(())
    }
}

/// One note of a section.
pub(crate) enum Note<'a> {
    Text(&'a [u8]),
    /// What follows the size of a note of [`unloaded`].
    Binary(&'a [u8]),
}

/// The notes of `section`. An error is the last item.
pub(crate) fn split(mut section: &[u8]) -> impl Iterator<Item = Result<Note<'_>>> {
    std::iter::from_fn(move || {
        let start = section.iter().position(|&byte| byte != 0)?;
        let rest = &std::mem::take(&mut section)[start..];
        let Some(binary) = rest.strip_prefix(&unloaded::PREFIX) else {
            let text;
            (text, section) = rest.split_at(memchr::memchr(0, rest).unwrap_or(rest.len()));
            return Some(Ok(Note::Text(text)));
        };
        let parts = binary
            .split_first_chunk()
            .and_then(|(size, rest)| rest.split_at_checked(u32::from_le_bytes(*size) as usize));
        Some(parts.ok_or_else(malformed).map(|(body, rest)| {
            section = rest;
            Note::Binary(body)
        }))
    })
}

pub(crate) fn malformed() -> Error {
    Error::damaged("a note is malformed")
}

fn first_field(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

fn percent_decode(text: &str) -> Option<String> {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, plain) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(plain.bytes());
    }
    String::from_utf8(bytes).ok()
}
