//! Reads the structs of [`linkage::format`] as another target lays them out.
//!
//! Each is a run of words, in some after a head of fixed size. So `offset_of!` here gives a field's place there.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::mem::offset_of;

use linkage::format::{self, HEAD, Text};

use crate::budget::Budget;
use crate::memory::{Abi, Memory, require};
use crate::{Error, Result};

/// A struct of `linkage::format`: a head of fixed size, then fields that are each a whole number of words.
pub(crate) trait Words: Sized {
    /// How many bytes come before its words.
    const HEAD: usize;

    /// Turns a field's `offset` on this host into its offset on a target whose words may have another size.
    fn place(abi: Abi, offset: usize) -> usize {
        match offset.checked_sub(Self::HEAD) {
            Some(words) => Self::HEAD + words / size_of::<usize>() * abi.word_size,
            None => offset,
        }
    }

    fn size(abi: Abi) -> usize {
        Self::place(abi, size_of::<Self>())
    }
}

macro_rules! heads {
    ($($record:ident: $head:expr),*) => {$(
        impl Words for format::$record {
            const HEAD: usize = $head;
        }
    )*};
}
heads!(Descriptor: HEAD, Origin: HEAD, Routine: HEAD, RoutineId: HEAD, Variant: HEAD);
heads!(Bounds: 0, Presence: 0, Type: 0, TypeRef: 0, Field: 0, FirmwareRoutine: 0);

impl Words for usize {
    const HEAD: usize = 0;
}

/// The bytes of one `T`. Its methods take what `offset_of!(T, …)` gives.
pub(crate) struct Record<'m, T> {
    memory: &'m dyn Memory,
    abi: Abi,
    address: u64,
    bytes: Cow<'m, [u8]>,
    of: PhantomData<T>,
}

impl<'m, T: Words> Record<'m, T> {
    pub fn read(memory: &'m dyn Memory, address: u64) -> Result<Self> {
        let abi = memory.abi();
        let bytes = require(memory, address, T::size(abi) as u64)?;
        Ok(Self {
            memory,
            abi,
            address,
            bytes,
            of: PhantomData,
        })
    }

    pub fn head(&self) -> [u8; HEAD] {
        self.bytes.first_chunk().copied().unwrap_or_default()
    }

    pub fn address_of(&self, field: usize) -> u64 {
        self.address + T::place(self.abi, field) as u64
    }

    pub fn word(&self, field: usize) -> u64 {
        self.abi
            .word_at(&self.bytes, T::place(self.abi, field))
            .unwrap_or_default()
    }

    /// A `u32` in the head.
    pub fn u32(&self, field: usize) -> u32 {
        self.abi
            .integer(&self.head()[field..field + size_of::<u32>()]) as u32
    }

    fn start_and_len(&self, field: usize) -> (u64, u64) {
        (
            self.word(field + offset_of!(Text, start)),
            self.word(field + offset_of!(Text, len)),
        )
    }

    pub fn text(&self, field: usize, budget: &mut Budget) -> Result<String> {
        let (start, len) = self.start_and_len(field);
        budget.spend_bytes(len)?;
        String::from_utf8(require(self.memory, start, len)?.into_owned())
            .map_err(|_| Error::damaged(format!("the name at {start:#x} is not UTF-8")))
    }

    /// The items of a `List<Item>`.
    pub fn list<Item: Words>(
        &self,
        field: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Record<'m, Item>>> {
        let (start, len) = self.start_and_len(field);
        let size = Item::size(self.abi) as u64;
        budget.spend_bytes(len.saturating_mul(size).saturating_mul(2))?;
        (0..len)
            .map(|index| Record::read(self.memory, start.wrapping_add(index * size)))
            .collect()
    }
}
