//! What the linker collects for each entry of an ordered set or a map.

use core::cmp::Ordering;
use core::fmt;
use core::mem::offset_of;
use core::sync::atomic::{self, Ordering::Relaxed};

use super::Key;
use super::sort::Order;
use crate::expand::support::Exactly;
use crate::format::{Origin, RecordLayout, Source};
use crate::platform::memory::{RecordSlots, SlotSource, record_slots};

#[cfg(target_pointer_width = "64")]
type Atomic = atomic::AtomicU32;
#[cfg(not(target_pointer_width = "64"))]
type Atomic = atomic::AtomicUsize;

/// The cells of the hash table that each record brings. Smaller machines bisect instead, which saves
/// their memory and a wide multiplication.
pub(super) const CELLS: usize = if usize::BITS == 64 { 4 } else { 0 };

/// One number of an index. [`Lazy`](crate::gate::Lazy) orders its writes before its reads.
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
    pub(super) scratch: Slot,
    /// Zero, or one more than the number of a record.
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
    origin: Origin,
}

// SAFETY: `value` is a shared reference to a static, so its type is `Sync`; the keys all are.
unsafe impl<K, V> Sync for Record<K, V> {}

impl<K, V> Record<K, V> {
    /// Tells readers where the parts are.
    pub const LAYOUT: RecordLayout = RecordLayout {
        size: size_of::<Self>(),
        key: offset_of!(Self, key),
        value: offset_of!(Self, value),
        origin: offset_of!(Self, origin),
    };

    /// `value` is a static, and the parameters after `slots` are as [`Origin`] specifies them.
    ///
    /// An entry's initialiser is this one call on plain values. A second call, an array or a named
    /// constant would each slow a large map's build by a tenth.
    pub const fn new<T: Exactly<V>>(
        key: K,
        value: &'static T,
        slots: SlotSource,
        line: u32,
        column: u32,
        ordinal: u32,
        text: &'static str,
    ) -> Self {
        Self {
            key,
            value: core::ptr::from_ref(value).cast(),
            slots: record_slots(slots),
            origin: Origin {
                line,
                column,
                ordinal,
                text_len: text.len() as u32,
                text: text.as_ptr(),
            },
        }
    }

    #[inline]
    pub(crate) fn value(&self) -> &'static V {
        // SAFETY: `new` was given a static reference to exactly this type.
        unsafe { &*self.value }
    }

    #[inline]
    pub(super) fn address(&self) -> usize {
        self.value.addr()
    }

    fn text(&self) -> &'static [u8] {
        // SAFETY: `new` took both parts from one static string.
        unsafe { core::slice::from_raw_parts(self.origin.text, self.origin.text_len as usize) }
    }

    fn source(&self) -> Source<'static> {
        let origin = &self.origin;
        Source::new(self.text(), origin.line, origin.column, origin.ordinal)
    }

    #[inline]
    fn compare_modules(&self, other: &Self) -> Ordering {
        // A module path ends in a NUL, which sorts a path before those that it starts.
        let mut pairs = self.text().iter().zip(other.text());
        pairs
            .find(|&(&one, &other)| one != other || one == 0)
            .map_or(Ordering::Equal, |(one, other)| one.cmp(other))
    }

    /// The order of the sources. Most differ by module or position, which spares splitting their texts.
    fn compare_sources(&self, other: &Self) -> Ordering {
        let position = |record: &Self| (record.origin.line, record.origin.column);
        self.compare_modules(other)
            .then_with(|| position(self).cmp(&position(other)))
            .then_with(|| self.source().cmp(&other.source()))
    }
}

impl<K: Key, V> Record<K, V> {
    #[inline]
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        self.key
            .cmp(&other.key)
            .then_with(|| self.compare_sources(other))
    }

    #[cold]
    pub(super) fn duplicate(&self, other: &Self) -> ! {
        panic!("{}", self.duplicate_message(other))
    }

    pub(crate) fn duplicate_message(&self, other: &Self) -> impl fmt::Display {
        Duplicate(self.key, [self.source(), other.source()])
    }
}

/// The key, the module path and the position.
impl<K: Key, V> Order for &[Record<K, V>] {
    const FIELDS: usize = 3;

    #[inline]
    fn byte(&self, number: usize, field: usize, depth: usize) -> Option<u8> {
        let record = &self[number];
        let Origin { line, column, .. } = record.origin;
        match field {
            0 => record.key.byte(depth),
            1 => record.text().get(depth).copied().filter(|&byte| byte != 0),
            _ => (u64::from(line) << 32 | u64::from(column)).byte(depth),
        }
    }

    #[inline]
    fn same(&self, one: usize, other: usize, field: usize) -> bool {
        let (one, other) = (&self[one], &self[other]);
        match field {
            0 => one.key.is(other.key.as_query()),
            1 => one.compare_modules(other).is_eq(),
            _ => false,
        }
    }

    #[inline]
    fn precedes(&self, one: usize, other: usize) -> bool {
        self[one].compare(&self[other]).is_lt()
    }
}

/// Says that two entries have one key.
struct Duplicate<K>(K, [Source<'static>; 2]);

impl<K: fmt::Debug> fmt::Display for Duplicate<K> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(key, [one, other]) = self;
        write!(formatter, "the key {key:?} is registered twice in one map:")?;
        for (word, source) in [("at", one.min(other)), ("and at", one.max(other))] {
            let file = str::from_utf8(source.file).unwrap_or_default();
            write!(
                formatter,
                " {word} {file}:{}:{}",
                source.line, source.column
            )?;
        }
        Ok(())
    }
}
