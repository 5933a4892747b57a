//! Enforces the [limits](crate::limits).

use crate::limits::{BYTES_PER_UNIT, Limit};
use crate::{Error, Result};

impl Limit {
    /// Passes on an amount that is within the limit.
    pub(crate) fn admit(self, amount: u64) -> Result<usize> {
        match usize::try_from(amount) {
            Ok(admitted) if amount <= self.most => Ok(admitted),
            _ => Err(Error::Limit(self)),
        }
    }
}

/// A running total that must stay within a limit.
pub(crate) struct Budget {
    limit: Limit,
    spent: u64,
}

impl Budget {
    pub fn new(limit: Limit) -> Self {
        Self { limit, spent: 0 }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    #[inline]
    pub fn spend(&mut self, units: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(units);
        if self.spent > self.limit.most {
            return Err(Error::Limit(self.limit));
        }
        Ok(())
    }

    #[inline]
    pub fn spend_bytes(&mut self, bytes: u64) -> Result<()> {
        self.spend(bytes / BYTES_PER_UNIT)
    }
}
