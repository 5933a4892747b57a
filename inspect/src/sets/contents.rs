//! A set's entries, decoded one at a time.

use super::ordered::{self, Key, Registration};
use super::set::Slots;
use crate::budget::Budget;
use crate::memory::{Memory, require};
use crate::types::Types;
use crate::value::{Decoder, Raw, Strings};
use crate::{Origin, Result, Set, Value, limits};

/// The entries of a set, in the order in which the program sees them.
pub struct Contents<'m> {
    memory: &'m dyn Memory,
    types: Option<Types>,
    element_size: u64,
    places: Places<'m>,
}

enum Places<'m> {
    Plain(Slots),
    Sorted(Vec<Registration<'m>>),
}

/// One entry.
#[derive(Debug)]
pub struct Entry<'a> {
    /// Its key in a map, or its `order` in an ordered set.
    pub key: Option<&'a Key<'a>>,
    /// The element.
    pub value: Value<'a>,
}

impl Set {
    /// Prepares to decode the entries.
    pub fn contents<'m>(&self, memory: &'m dyn Memory) -> Result<Contents<'m>> {
        Contents::read(memory, self)
    }
}

impl<'m> Contents<'m> {
    fn read(memory: &'m dyn Memory, set: &Set) -> Result<Self> {
        let places = match set.records {
            Some(shape) => Places::Sorted(ordered::read(
                memory,
                set,
                shape,
                &mut Budget::new(limits::SET),
            )?),
            None => Places::Plain(set.slots()?),
        };
        Ok(Self {
            memory,
            types: set.element_types(memory)?,
            element_size: set.element_size,
            places,
        })
    }

    /// The description of the element type, if it has one.
    pub fn types(&self) -> Option<&Types> {
        self.types.as_ref()
    }

    /// The key and the source of each entry, in order. A plain set has neither.
    pub fn registrations(&self) -> &[Registration<'m>] {
        match &self.places {
            Places::Plain(_) => &[],
            Places::Sorted(registrations) => registrations,
        }
    }

    /// Where the entry with this index came from, if the file says.
    pub fn origin(&self, index: usize) -> Option<Origin> {
        match &self.places {
            Places::Plain(slots) if index < slots.len() => {
                Origin::of_static(self.memory, slots.address(index))
            }
            _ => self.registrations().get(index).map(Origin::from),
        }
    }

    /// Decodes each entry in turn. Stop at the first error.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Result<Entry<'_>>> {
        let len = match &self.places {
            Places::Plain(slots) => slots.len(),
            Places::Sorted(registrations) => registrations.len(),
        };
        let mut decoder = self
            .types
            .as_ref()
            .map(|types| Decoder::new(self.memory, types));
        let mut whole = Budget::new(limits::SET);
        (0..len).map(move |index| {
            let (key, address) = match &self.places {
                Places::Plain(slots) => (None, slots.address(index)),
                Places::Sorted(sorted) => (Some(&sorted[index].key), sorted[index].address),
            };
            let mut budget = Budget::new(limits::ENTRY);
            let value = match &mut decoder {
                Some(decoder) => decoder.decode(address, &mut budget)?,
                None => self.undescribed(address, &mut budget)?,
            };
            whole.spend(budget.spent())?;
            Ok(Entry { key, value })
        })
    }

    fn undescribed(&self, address: u64, budget: &mut Budget) -> Result<Value<'m>> {
        budget.spend_bytes(self.element_size)?;
        let bytes = require(self.memory, address, self.element_size)?;
        Raw::resolve(self.memory, address, bytes, Strings::Counted, budget).map(Value::Raw)
    }
}
