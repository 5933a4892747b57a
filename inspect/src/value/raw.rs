//! Bytes that have no description, with the pointers in them resolved.

use std::borrow::Cow;

use serde::Serialize;

use super::json::{hex, target_members};
use super::{Pointer, scalar};
use crate::budget::Budget;
use crate::limits::UNITS_PER_RAW_POINTER;
use crate::text::is_hazardous;
use crate::{Memory, Result};

/// The longest string that is recognised behind a pointer.
const LONGEST_TEXT: usize = 128;

/// Bytes whose meaning is unknown.
#[derive(Clone, Debug, Serialize)]
pub struct Raw<'a> {
    /// The bytes, relocated for the image's link-time address.
    #[serde(serialize_with = "hex")]
    pub bytes: Cow<'a, [u8]>,
    /// The pointers in them, by rising offset. They do not overlap.
    pub pointers: Vec<RawPointer>,
}

/// A pointer within [`Raw`] bytes.
#[derive(Clone, Debug, Serialize)]
pub struct RawPointer {
    /// Where in the bytes it starts.
    pub offset: usize,
    /// Its size.
    #[serde(skip)]
    pub size: usize,
    /// Where it leads.
    #[serde(flatten, serialize_with = "target_members")]
    pub target: Pointer,
    /// The string that it appears to lead to. This is a guess.
    pub text: Option<String>,
    /// If it leads to a trait object's vtable, the object's concrete type.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub concrete_type: Option<String>,
}

impl<'a> Raw<'a> {
    /// Finds the pointers in `bytes`, which were read at `address`, and what each leads to.
    pub(crate) fn resolve(
        memory: &dyn Memory,
        address: u64,
        bytes: Cow<'a, [u8]>,
        strings: Strings,
        budget: &mut Budget,
    ) -> Result<Self> {
        let abi = memory.abi();
        let offsets = memory.pointers(address, &bytes);
        budget.spend(1 + offsets.len() as u64 * UNITS_PER_RAW_POINTER)?;
        let mut pointers = Vec::with_capacity(offsets.len());
        let mut end = 0;
        for offset in offsets {
            let Some(target) = abi.word_at(&bytes, offset).filter(|_| offset >= end) else {
                continue;
            };
            end = offset + abi.word_size;
            let text = guess_text(memory, target, abi.word_at(&bytes, end), strings);
            // A vtable's address is the second word of a reference.
            let concrete_type = (offset >= abi.word_size && text.is_none())
                .then(|| scalar::locate_both(memory, target, address))
                .flatten()
                .and_then(|(file, vtable, entry)| file.type_of_vtable(vtable, entry));
            budget.spend_bytes(concrete_type.as_ref().map_or(0, |name| name.len() as u64))?;
            let target = scalar::pointer(memory, target, address, budget)?;
            pointers.push(RawPointer {
                offset,
                size: abi.word_size,
                target,
                text,
                concrete_type,
            });
        }
        Ok(Self { bytes, pointers })
    }
}

/// Which reading of a string wins when both are possible.
#[derive(Clone, Copy)]
pub(crate) enum Strings {
    /// The next word is its length, as in a `&str`.
    Counted,
    /// It ends in a NUL, and the next word is another field.
    Terminated,
}

fn guess_text(
    memory: &dyn Memory,
    target: u64,
    next_word: Option<u64>,
    strings: Strings,
) -> Option<String> {
    memory.read(target, 1)?;
    let bytes = (1..=LONGEST_TEXT)
        .rev()
        .find_map(|len| memory.read(target, len))?;
    let readable = bytes.utf8_chunks().next()?.valid();
    let readable = readable
        .split(|c: char| is_hazardous(c) && !c.is_whitespace())
        .next()?;
    let counted = next_word.and_then(|len| readable.get(..usize::try_from(len).ok()?));
    let terminated = (bytes.get(readable.len()) == Some(&0)).then_some(readable);
    let readings = match strings {
        Strings::Counted => [counted, terminated],
        Strings::Terminated => [terminated, counted],
    };
    // A text of one character is more likely the low byte of a small number than a string.
    let text = readings.into_iter().flatten().find(|text| text.len() > 1)?;
    Some(text.to_owned())
}
