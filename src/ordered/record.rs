//! What the linker collects for each entry of an ordered set or a map.

use core::fmt;
use core::mem::offset_of;
use core::sync::atomic::{self, Ordering::Relaxed};

use super::Key;
use super::site::{Duplicate, Site};
use crate::expand::support::{AMBIGUOUS, Exactly, Indexed};
use crate::format::{Origin, RecordLayout};
use crate::platform::memory::{RecordSlots, SlotSource, record_slots};

#[cfg(target_pointer_width = "64")]
type Atomic = atomic::AtomicU32;
#[cfg(not(target_pointer_width = "64"))]
type Atomic = atomic::AtomicUsize;

/// The cells of the hash table that each record brings. Smaller machines bisect instead, which saves
/// their memory and a wide multiplication.
pub(super) const CELLS: usize = if usize::BITS == 64 { 4 } else { 0 };

/// One number of an index. Relaxed accesses are enough, because the index's
/// [`Lazy`](crate::gate::Lazy) lets readers in only after the builder's last write.
pub(super) struct Slot(Atomic);

impl Slot {
    const fn new() -> Self {
        Self(Atomic::new(0))
    }

    #[inline]
    pub(super) fn get(&self) -> usize {
        self.0.load(Relaxed) as _
    }

    #[inline]
    pub(super) fn set(&self, number: usize) {
        self.0.store(number as _, Relaxed);
    }
}

/// The share of the indexes that the n-th record stores.
pub struct Slots {
    /// Which record has rank n.
    pub(super) by_rank: Slot,
    /// The rank of the entry with the n-th lowest address.
    pub(super) by_address: Slot,
    /// Working space for the sorts that fill the two slots above.
    pub(super) scratch: Slot,
    /// Cells of a map's hash table; [`lookup`](super::lookup) says what they hold.
    pub(super) cells: [Slot; CELLS],
}

impl Slots {
    /// Slots of an index that is not built yet.
    #[expect(
        clippy::declare_interior_mutable_const,
        reason = "it only initialises statics"
    )]
    pub const UNBUILT: Self = Self {
        by_rank: Slot::new(),
        by_address: Slot::new(),
        scratch: Slot::new(),
        cells: [const { Slot::new() }; CELLS],
    };
}

/// An entry's key, address and origin.
#[repr(C)]
pub struct Record<K, V> {
    pub(crate) key: K,
    value: *const V,
    pub(super) slots: RecordSlots,
    pub(super) site: Site,
}

// SAFETY: `value` is a shared reference to a static, so its type is `Sync`; the keys all are.
unsafe impl<K, V> Sync for Record<K, V> {}

/// The record of the static `value`. The parameters after `slots` are as [`Origin`] specifies them.
///
/// rustc checks and interprets this for each entry, so it is one flat call on plain values. A second
/// call, an array or a named constant in an entry would each slow a large map's build by a tenth.
#[track_caller]
#[expect(clippy::too_many_arguments, reason = "see above")]
pub const fn record<D: Indexed, T: Exactly<D::Value>>(
    id: u64,
    key: D::Key,
    value: &'static T,
    slots: SlotSource,
    line: u32,
    column: u32,
    ordinal: u32,
    text: &'static str,
) -> Record<D::Key, D::Value> {
    assert!(id == D::ID, "{}", AMBIGUOUS);
    Record {
        key,
        value: value as *const T as *const D::Value,
        slots: record_slots(slots),
        site: Site(Origin {
            line,
            column,
            ordinal,
            text_len: text.len() as u32,
            text: text as *const str as *const u8,
        }),
    }
}

impl<K, V> Record<K, V> {
    /// The offsets of the fields, for tools that read records out of a binary.
    pub const LAYOUT: RecordLayout = RecordLayout {
        size: size_of::<Self>(),
        key: offset_of!(Self, key),
        value: offset_of!(Self, value),
        origin: offset_of!(Self, site),
    };

    #[inline]
    pub(crate) fn value(&self) -> &'static V {
        // SAFETY: `record` was given a static reference to exactly this type.
        unsafe { &*self.value }
    }

    #[inline]
    pub(super) fn address(&self) -> usize {
        self.value.addr()
    }
}

impl<K: Key, V> Record<K, V> {
    #[cold]
    pub(super) fn duplicate(&self, other: &Self) -> ! {
        panic!("{}", self.duplicate_message(other))
    }

    pub(crate) fn duplicate_message<'a>(&'a self, other: &'a Self) -> impl fmt::Display + 'a {
        Duplicate {
            key: &self.key,
            sites: [&self.site, &other.site],
        }
    }
}
