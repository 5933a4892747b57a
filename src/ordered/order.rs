//! What records sort by.

use core::cmp::Ordering;

use super::sort::Order;
use super::{Key, Record};
use crate::format::Origin;

impl<K: Key, V> Record<K, V> {
    #[inline]
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        self.key
            .cmp(&other.key)
            .then_with(|| self.compare_sources(other))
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

/// The order of a map. Nothing else can tell two equal keys apart, so a sort is bound to compare them.
pub(super) struct ByUniqueKey<'a, K, V>(pub(super) &'a [Record<K, V>]);

impl<K: Key, V> Order for ByUniqueKey<'_, K, V> {
    const FIELDS: usize = 1;

    #[inline]
    fn byte(&self, number: usize, _field: usize, depth: usize) -> Option<u8> {
        self.0[number].key.byte(depth)
    }

    #[inline]
    fn precedes(&self, one: usize, other: usize) -> bool {
        let (one, other) = (&self.0[one], &self.0[other]);
        match one.key.cmp(&other.key) {
            Ordering::Equal => one.duplicate(other),
            order => order.is_lt(),
        }
    }
}
