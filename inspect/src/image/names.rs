//! Remembers a name by its place in the file.

use std::ops::Range;

use crate::budget::Budget;
use crate::{Error, Result, limits};

/// Finding a name's end takes time, and any number of symbols can share one long name. So this keeps count.
pub struct Names<'data> {
    file: &'data [u8],
    budget: Budget,
}

impl<'data> Names<'data> {
    pub fn new(file: &'data [u8]) -> Self {
        Self {
            file,
            budget: Budget::new(limits::NAMES),
        }
    }

    /// The place of `name`, which is a part of the file.
    pub fn place(&mut self, name: &[u8]) -> Result<Range<usize>> {
        self.budget.spend(name.len() as u64)?;
        let start = name.as_ptr().addr().wrapping_sub(self.file.as_ptr().addr());
        match self.file.get(start..) {
            _ if name.is_empty() => Ok(0..0),
            Some(rest) if rest.len() >= name.len() => Ok(start..start + name.len()),
            _ => Err(Error::damaged("a name lies outside the file")),
        }
    }
}
