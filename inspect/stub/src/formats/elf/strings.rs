//! String tables.

use std::cell::Cell;

use memchr::memchr;

use super::damaged;
use crate::Error;
use crate::error::fail;

/// Names may overlap in a string table, so a small file can hold any amount of them.
const MOST_NAME_BYTES: usize = 256 << 20;

/// A string table that hands out a limited amount of text.
pub(super) struct Strings<'a> {
    table: &'a [u8],
    allowance: Cell<usize>,
}

impl<'a> Strings<'a> {
    pub fn new(table: &'a [u8]) -> Self {
        let allowance = Cell::new(MOST_NAME_BYTES);
        Self { table, allowance }
    }

    pub fn get(&self, offset: impl Into<u64>) -> Result<&'a str, Error> {
        let name = usize::try_from(offset.into())
            .ok()
            .and_then(|offset| self.table.get(offset..))
            .and_then(|rest| Some(&rest[..memchr(0, rest)?]))
            .ok_or_else(|| damaged("a name lies outside the string table"))?;
        match str::from_utf8(name) {
            Ok(name) => self.count(name),
            Err(_) => fail!("the name `{}` is not UTF-8", name.escape_ascii()),
        }
    }

    /// Counts one more use of `name` towards the limit.
    pub fn count<'n>(&self, name: &'n str) -> Result<&'n str, Error> {
        let Some(allowance) = self.allowance.get().checked_sub(name.len()) else {
            fail!("the names in this file add up to more than the limit of 256 MiB");
        };
        self.allowance.set(allowance);
        Ok(name)
    }
}

/// A string table being written. Nearly all its names differ, so looking for repeats would only cost time.
pub(super) struct Names(Vec<u8>);

impl Names {
    pub fn new() -> Self {
        Self(vec![0])
    }

    /// Returns the name's offset.
    pub fn add(&mut self, name: &str) -> Result<u32, Error> {
        if memchr(0, name.as_bytes()).is_some() {
            fail!("the name `{name}` holds a zero byte, which ELF cannot store");
        }
        let Ok(offset) = u32::try_from(self.0.len()) else {
            fail!("the names add up to more than ELF's limit of 4 GiB");
        };
        self.0.extend_from_slice(name.as_bytes());
        self.0.push(0);
        Ok(offset)
    }

    pub fn into_table(self) -> Vec<u8> {
        self.0
    }
}
