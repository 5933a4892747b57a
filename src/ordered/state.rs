//! What an ordered set or a map builds at its first use.

use super::{IndexState, Lookup};
use crate::pool;

/// The indexes of one ordered set or map. Where there is no pool, `index` does it all.
pub struct OrderedState {
    pub(super) index: IndexState,
    /// What a walk gives, in order.
    pub(super) listed: pool::List,
    /// Leads from a map's key to its entry.
    pub(super) by_key: Lookup,
    /// Leads from an entry's address to one more than its rank.
    pub(super) by_address: Lookup,
}

impl OrderedState {
    /// The state of one that has built nothing yet.
    #[expect(clippy::new_without_default, reason = "only statics hold this")]
    pub const fn new() -> Self {
        Self {
            index: IndexState::new(),
            listed: pool::List::new(),
            by_key: Lookup::new(),
            by_address: Lookup::new(),
        }
    }
}
