//! What records sort by.

use core::cmp::Ordering;

use super::sort::Order;
use super::{Key, Record};

impl<K: Key, V> Record<K, V> {
    #[inline]
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        match self.key.cmp(&other.key) {
            Ordering::Equal => self.site.compare(&other.site),
            order => order,
        }
    }
}

/// The key, the module path and the position.
impl<K: Key, V> Order for &[Record<K, V>] {
    const FIELDS: usize = 3;

    #[inline]
    fn byte(&self, number: usize, field: usize, depth: usize) -> Option<u8> {
        let record = &self[number];
        match field {
            0 => record.key.byte(depth),
            1 => match record.site.text().get(depth).copied() {
                Some(0) => None,
                letter => letter,
            },
            _ => record.site.position().byte(depth),
        }
    }

    #[inline]
    fn same(&self, one: usize, other: usize, field: usize) -> bool {
        let (one, other) = (&self[one], &self[other]);
        match field {
            0 => one.key.is(other.key.as_query()),
            1 => one.site.compare_modules(&other.site).is_eq(),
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
    fn prefetch(&self, number: usize) {
        self.0[number].key.prefetch();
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
