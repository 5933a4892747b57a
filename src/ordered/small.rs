//! The one index of a microcontroller's set: by rank.

use core::cmp::Ordering;
use core::ptr;

use super::slot::Slot;
use super::{Index, SortKey, TieBreak, batches};
use crate::gate::Lazy;

/// All the RAM that the n-th record takes.
pub struct Slots {
    /// Which record has rank n.
    pub(crate) by_rank: Slot,
}

impl Slots {
    /// Slots of an index that is not built yet.
    #[expect(
        clippy::declare_interior_mutable_const,
        reason = "it only initialises statics"
    )]
    pub const UNBUILT: Self = Self {
        by_rank: Slot::new(),
    };
}

/// Whether a set's index is ready.
pub struct IndexState {
    pub(super) by_rank: Lazy,
}

impl IndexState {
    /// The state of a set that has not built its index yet.
    pub const fn new() -> Self {
        Self {
            by_rank: Lazy::new(),
        }
    }

    /// Here every set sorts on the stack.
    pub(crate) const fn without_scratch() -> Self {
        Self::new()
    }
}

impl<K: SortKey, V, const UNIQUE: bool, S: TieBreak> Index<K, V, UNIQUE, S> {
    pub(super) fn fill_ranks(self, compare: impl Fn(usize, usize) -> Ordering) {
        let len = self.records.len();
        let by_rank = |position| &self.record(position).slots.by_rank;
        batches::sort(len, by_rank, compare, || false);
    }

    /// The rank of the entry that `value` points to, or `None` if it points to no entry of this set.
    pub(super) fn rank_of(self, value: &V) -> Option<usize> {
        self.build_ranks();
        (0..self.records.len()).find(|&rank| ptr::eq(self.sorted(rank).value, value))
    }
}
