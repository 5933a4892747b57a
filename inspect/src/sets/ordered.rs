//! The records of ordered sets, maps and routine tables, sorted as the program sorts them.

use std::borrow::Cow;
use std::fmt;
use std::mem::offset_of;

use linkage::format::{self, Shape, Source};
use serde::{Serialize, Serializer};

use super::set::RecordShape;
use crate::budget::Budget;
use crate::memory::{Memory, require};
use crate::record::Record;
use crate::types::{Type, Types};
use crate::value::scalar;
use crate::{Error, Result, Set};

/// A map's key, an ordered set's `order`, or a function's priority.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key<'m> {
    /// A string.
    Text(Cow<'m, str>),
    /// A signed integer.
    Signed(i128),
    /// An unsigned integer.
    Unsigned(u128),
}

impl<'m> Key<'m> {
    fn read(memory: &'m dyn Memory, ty: &Type, address: u64, budget: &mut Budget) -> Result<Self> {
        let bytes = || require(memory, address, ty.size);
        Ok(match ty.shape {
            Shape::Unsigned => Self::Unsigned(memory.abi().integer(&bytes()?)),
            Shape::Signed => Self::Signed(scalar::signed(memory.abi(), &bytes()?)),
            Shape::Str => {
                let (start, len) = scalar::wide_pointer(memory.abi(), ty, &bytes()?);
                Self::Text(scalar::text(memory, start, len, budget)?)
            }
            _ => return Err(Error::damaged("a key is neither a string nor an integer")),
        })
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Signed(number) => number.fmt(f),
            Self::Unsigned(number) => number.fmt(f),
        }
    }
}

impl Serialize for Key<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => text.serialize(serializer),
            Self::Signed(number) => number.serialize(serializer),
            Self::Unsigned(number) => number.serialize(serializer),
        }
    }
}

/// How one entry of an ordered set or a map was registered.
#[derive(Clone, Debug)]
pub struct Registration<'m> {
    /// What it is sorted by.
    pub key: Key<'m>,
    /// The address of the element.
    pub address: u64,
    /// The address of the record itself.
    pub(crate) record: u64,
    origin: Cow<'m, [u8]>,
    position: [u32; 3],
}

impl Registration<'_> {
    /// Where it was written.
    pub fn source(&self) -> Source<'_> {
        let [line, column, ordinal] = self.position;
        Source::new(&self.origin, line, column, ordinal)
    }

    /// Its `file:line:column`.
    pub fn location(&self) -> String {
        let Source {
            file, line, column, ..
        } = self.source();
        format!("{}:{line}:{column}", String::from_utf8_lossy(file))
    }
}

pub(crate) fn read<'m>(
    memory: &'m dyn Memory,
    set: &Set,
    shape: RecordShape,
    budget: &mut Budget,
) -> Result<Vec<Registration<'m>>> {
    let slots = set.slots()?;
    let key_types = set.types_at(memory, shape.key_type)?;
    let abi = memory.abi();
    budget.spend(slots.len() as u64)?;
    let mut registrations = Vec::with_capacity(slots.len());
    for record in slots.addresses() {
        let field = |offset: u64| record.wrapping_add(offset);
        let key = Key::read(memory, &key_types[Types::ROOT], field(shape.key), budget)?;
        let value = require(memory, field(shape.value), abi.word_size as u64)?;
        let (origin, position) = match &set.unloaded {
            Some((_, origins)) => {
                let origin = origins
                    .get(&record)
                    .ok_or_else(|| Error::damaged("a record has no note of its origin"))?;
                budget.spend_bytes(origin.text.len() as u64)?;
                (Cow::Owned(origin.text.clone()), origin.position)
            }
            None => read_origin(memory, field(shape.origin), budget)?,
        };
        registrations.push(Registration {
            key,
            address: abi.integer(&value) as u64,
            record,
            origin,
            position,
        });
    }
    sort(&mut registrations);
    Ok(registrations)
}

/// The text of the origin at `address`, and its line, column and ordinal.
fn read_origin<'m>(
    memory: &'m dyn Memory,
    address: u64,
    budget: &mut Budget,
) -> Result<(Cow<'m, [u8]>, [u32; 3])> {
    use format::Origin;

    let origin = Record::<Origin>::read(memory, address)?;
    let text_len = origin.u32(offset_of!(Origin, text_len)).into();
    budget.spend_bytes(text_len)?;
    let position = [
        offset_of!(Origin, line),
        offset_of!(Origin, column),
        offset_of!(Origin, ordinal),
    ];
    Ok((
        require(memory, origin.word(offset_of!(Origin, text)), text_len)?,
        position.map(|field| origin.u32(field)),
    ))
}

/// Sorts by key, then by source. A source is slow to split, so each is split once, and only within a tie.
fn sort(registrations: &mut [Registration]) {
    registrations.sort_unstable_by(|one, other| one.key.cmp(&other.key));
    for tie in registrations
        .chunk_by_mut(|one, other| one.key == other.key)
        .filter(|tie| tie.len() > 1)
    {
        let mut sources: Vec<_> = tie.iter().map(Registration::source).zip(0..).collect();
        sources.sort_unstable();
        let order: Vec<usize> = sources.iter().map(|&(_, index)| index).collect();
        drop(sources);
        permute(tie, order);
    }
}

/// Moves the item at `order[n]` to `n`, for every `n`.
fn permute<T>(items: &mut [T], mut order: Vec<usize>) {
    for start in 0..items.len() {
        let mut place = start;
        while order[place] != start {
            let next = order[place];
            items.swap(place, next);
            order[place] = place;
            place = next;
        }
        order[place] = place;
    }
}
