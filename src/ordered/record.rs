//! What the linker collects for each entry of an ordered set or a map.

use core::fmt;
use core::mem::offset_of;
use core::sync::atomic::{self, Ordering::Relaxed};

use super::SortKey;
use super::site::{Duplicate, Site};
use crate::format::RecordLayout;

#[cfg(target_pointer_width = "64")]
type Atomic = atomic::AtomicU32;
#[cfg(not(target_pointer_width = "64"))]
type Atomic = atomic::AtomicUsize;

/// The cells of the hash table that each record brings. Smaller machines bisect instead, which saves
/// their memory and a wide multiplication.
pub(super) const CELLS: usize = if usize::BITS == 64 { 4 } else { 0 };

/// One number of an index. Relaxed accesses are enough, because the index's
/// [`Lazy`](crate::gate::Lazy) lets readers in only after a builder's last write.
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
    /// The rank of the entry with the n-th lowest identity: its address, or an init function's ID.
    pub(super) by_identity: Slot,
    /// The links of the sort that fills one of the two slots above.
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
        by_identity: Slot::new(),
        scratch: Slot::new(),
        cells: [const { Slot::new() }; CELLS],
    };
}

when! { bare {
    /// Start-up code fills only `.data` and `.bss`. So a record stays in flash, and points at its slots.
    pub(crate) type RecordSlots = &'static Slots;
} else {
    /// A record holds its slots. That makes all records writable, so their sections have equal flags.
    pub(crate) type RecordSlots = Slots;
} }

/// An entry's key, address and origin. Generated code fills the fields.
#[repr(C)]
pub struct Record<K, V> {
    /// What it sorts by first.
    pub key: K,
    /// An immutable static.
    pub value: *const V,
    /// Its share of the indexes.
    pub slots: RecordSlots,
    /// Where it was written.
    pub site: Site,
}

// SAFETY: `value` is a shared reference to a static, so its type is `Sync`; the keys all are.
unsafe impl<K, V> Sync for Record<K, V> {}

impl<K, V> Record<K, V> {
    /// The last two parameters are those of [`Site::new`].
    ///
    /// # Safety
    /// `value` points at an immutable static.
    pub(crate) const unsafe fn new(
        key: K,
        value: *const V,
        slots: RecordSlots,
        position: (u32, u32, u32),
        text: &'static str,
    ) -> Self {
        Self {
            key,
            value,
            slots,
            site: Site::new(position, text),
        }
    }

    /// The offsets of the fields, for tools that read records out of a binary.
    pub const LAYOUT: RecordLayout = RecordLayout {
        size: size_of::<Self>(),
        key: offset_of!(Self, key),
        value: offset_of!(Self, value),
        origin: offset_of!(Self, site),
    };

    #[inline]
    pub(crate) fn value(&self) -> &'static V {
        // SAFETY: only `new` and generated code make records, from a static of this type.
        unsafe { &*self.value }
    }
}

impl<K: SortKey, V> Record<K, V> {
    #[cold]
    pub(crate) fn duplicate(&self, other: &Self) -> ! {
        panic!("{}", self.duplicate_message(other))
    }

    pub(crate) fn duplicate_message<'a>(&'a self, other: &'a Self) -> impl fmt::Display + 'a {
        Duplicate {
            key: self.key.shown(),
            sites: [&self.site, &other.site],
        }
    }
}
