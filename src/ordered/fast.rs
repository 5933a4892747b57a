//! The indexes where memory is plentiful: by rank, and by identity.

use core::cmp::Ordering;

use super::slot::Slot;
use super::{Index, SortKey, TieBreak, batches, sort::sort};
use crate::gate::{Lazy, Lease};

/// A host takes a plugin's records only if they are as large as its own, and on 64-bit machines every release's have
/// had room for this many more numbers.
const SPARE: usize = if usize::BITS == 64 { 4 } else { 0 };

/// The share of the indexes that the n-th record stores.
pub struct Slots {
    /// Which record has rank n.
    pub(crate) by_rank: Slot,
    /// The rank of the entry with the n-th lowest identity: its address, or an init function's ID.
    pub(super) by_identity: Slot,
    /// The links of the sort that fills one of the two slots above.
    pub(super) scratch: Slot,
    _spare: [u32; SPARE],
}

impl Slots {
    /// Slots of an index that is not built yet.
    #[expect(
        clippy::declare_interior_mutable_const,
        reason = "it only initialises statics"
    )]
    pub const UNBUILT: Self = Self {
        by_rank: Slot::new(),
        by_identity: Slot::new(),
        scratch: Slot::new(),
        _spare: [0; SPARE],
    };
}

/// Which indexes of one set are ready.
pub struct IndexState {
    pub(super) by_rank: Lazy,
    by_identity: Lazy,
    /// The records' scratch slots.
    scratch: Lease,
}

impl IndexState {
    /// The state of a set that has built no index yet.
    pub const fn new() -> Self {
        Self {
            by_rank: Lazy::new(),
            by_identity: Lazy::new(),
            scratch: Lease::new(),
        }
    }

    /// The same for a set that always sorts on the stack, and so may have any number of states.
    pub(crate) const fn without_scratch() -> Self {
        Self {
            scratch: Lease::never_free(),
            ..Self::new()
        }
    }

    /// Leaves the state as a sort does that never goes on.
    #[cfg(test)]
    pub(super) fn abandon_a_sort(&self) {
        core::mem::forget(self.scratch.take().expect("no sort has begun"));
    }
}

impl<K: SortKey, V, const UNIQUE: bool, S: TieBreak> Index<K, V, UNIQUE, S> {
    pub(super) fn fill_ranks(self, compare: impl Fn(usize, usize) -> Ordering) {
        let by_rank = |position: usize| &self.records[position].slots.by_rank;
        self.fill(&self.state.by_rank, by_rank, compare);
    }

    /// The rank of the entry that `value` points to, or `None` if it points to no entry of this set.
    pub(super) fn rank_of(self, value: &V) -> Option<usize> {
        let address = |value: &V| core::ptr::from_ref(value).addr();
        self.rank_by_identity(address, address(value))
    }

    /// The rank of the entry whose `identity` is `wanted`. The index is built for one such function, so
    /// all calls on a set must pass the same.
    pub(crate) fn rank_by_identity<I: Ord>(
        self,
        identity: impl Fn(&V) -> I,
        wanted: I,
    ) -> Option<usize> {
        let Self { records, state } = self;
        let identity_at = |rank| identity(self.sorted(rank).value());
        let by_identity = |position: usize| &records[position].slots.by_identity;
        self.build_ranks();
        state.by_identity.ensure(|| {
            let compare = |one, other| identity_at(one).cmp(&identity_at(other));
            self.fill(&state.by_identity, by_identity, compare);
        });
        self.bisect(|position| identity_at(by_identity(position).get()).cmp(&wanted))
            .ok()
            .map(|position| by_identity(position).get())
    }

    /// Sorts the numbers `0..len` into the slots of `index`. Both sorts store only final values there, so
    /// any number of callers may be at it.
    fn fill(
        self,
        index: &Lazy,
        slot: impl Fn(usize) -> &'static Slot,
        compare: impl Fn(usize, usize) -> Ordering,
    ) {
        let records = self.records;
        let scratch = |position: usize| &records[position].slots.scratch;
        match self.state.scratch.take() {
            Some(_held) => sort(records.len(), slot, scratch, |one, other| {
                compare(one, other).is_lt()
            }),
            None => sort_on_stack(records.len(), &slot, &compare, index),
        }
    }
}

/// It is rarely needed, so all sets share this copy. It stops early once another caller has made `index` ready.
#[cold]
fn sort_on_stack(
    len: usize,
    slot: &dyn Fn(usize) -> &'static Slot,
    compare: &dyn Fn(usize, usize) -> Ordering,
    index: &Lazy,
) {
    batches::sort(len, slot, compare, || index.is_ready());
}
