//! What the linker collects for each entry of an ordered set or a map.

use core::mem::offset_of;

use super::{MapSite, Site, Slots};
use crate::format::RecordLayout;

when! { bare {
    /// Start-up code fills only `.data` and `.bss`. So a record stays in flash, and points at its slots.
    pub(crate) type RecordSlots = &'static Slots;
} else {
    /// A record holds its slots. That makes all records writable, so their sections have equal flags.
    pub(crate) type RecordSlots = Slots;
} }

/// An entry's key, address and origin.
#[repr(C)]
pub struct Record<K, V, S = Site> {
    /// What it sorts by first.
    pub key: K,
    /// An immutable static.
    pub value: *const V,
    /// Its share of the indexes.
    pub slots: RecordSlots,
    /// Where it was written.
    pub site: S,
}

/// The record of a map's entry.
pub type MapRecord<K, V> = Record<K, V, MapSite>;

// SAFETY: `value` is a shared reference to a static, so its type is `Sync`; the keys and sites all are.
unsafe impl<K, V, S> Sync for Record<K, V, S> {}

impl<K, V, S> Record<K, V, S> {
    /// The offsets of the fields, for tools that read records out of a binary.
    pub const LAYOUT: RecordLayout = RecordLayout {
        size: size_of::<Self>(),
        key: offset_of!(Self, key),
        value: offset_of!(Self, value),
        origin: offset_of!(Self, site),
    };

    #[inline]
    pub(crate) fn value(&self) -> &'static V {
        // SAFETY: only generated code makes records, each from a `&'static V`.
        unsafe { &*self.value }
    }
}
