//! What the shared records sort by.

use core::cmp::Ordering;
use core::fmt;
use core::mem::MaybeUninit;

use super::{CollectByKey, CollectInOrder};
use crate::Key;
use crate::ordered::{IndexState, SortKey};

/// Room for an `order`, or for a key of any type.
type Bytes = MaybeUninit<[usize; size_of::<u128>() / size_of::<usize>()]>;

/// A record's registry, and its place in that. Tags of one registry hold values of one type.
#[repr(C)]
pub struct Tag {
    pub(crate) registry: u64,
    pub(crate) position: Bytes,
    /// `None` if the position is an `order`.
    key_type: Option<&'static KeyType>,
    /// Only the first record's is used. A static would not do, as two copies of this crate share a section.
    state: RecordState,
}

when! { bare {
    /// Records stay in flash.
    type RecordState = ();
    const fn unbuilt() -> RecordState {}
} else {
    type RecordState = IndexState;
    const fn unbuilt() -> RecordState {
        IndexState::new()
    }
} }

/// What the sort, which knows no types, needs of a key.
struct KeyType {
    compare: unsafe fn(&Bytes, &Bytes) -> Ordering,
    show: unsafe fn(&Bytes, &mut fmt::Formatter<'_>) -> fmt::Result,
}

/// # Safety
/// `bytes` hold a `K`.
#[inline]
pub(super) unsafe fn read<K>(bytes: &Bytes) -> K {
    // SAFETY: the caller's promise.
    unsafe { bytes.as_ptr().cast::<K>().read_unaligned() }
}

#[repr(C)]
union Erased<K: Copy> {
    value: K,
    bytes: Bytes,
}

impl Tag {
    /// The tag of `order` in the registry of `T`.
    pub(super) const fn ordered<T: CollectInOrder>(order: i32) -> Self {
        Self {
            registry: T::__REGISTRY.tag,
            // SAFETY: any bytes will do.
            position: unsafe { Erased { value: order }.bytes },
            key_type: None,
            state: const { unbuilt() },
        }
    }

    /// The tag of `key` in the registry of `T`.
    #[inline]
    pub(super) const fn keyed<T: CollectByKey>(key: <T::Key as Key>::Query<'_>) -> Self {
        // A query is its key's type with another lifetime, and `get` drops its tag before that ends.
        let key_type = const {
            &KeyType {
                // SAFETY: the caller passes the positions of two tags of this registry.
                compare: |one, other| unsafe { read::<T::Key>(one).cmp(&read(other)) },
                // SAFETY: the caller passes the position of a tag of this registry.
                show: |key, formatter| unsafe { read::<T::Key>(key).write(formatter) },
            }
        };
        Self {
            registry: T::__REGISTRY.tag,
            // SAFETY: any bytes will do.
            position: unsafe { Erased { value: key }.bytes },
            key_type: Some(key_type),
            state: const { unbuilt() },
        }
    }

    /// The state of the index over the records that start with `first`.
    #[inline]
    pub(super) fn state(first: Option<&'static Self>) -> &'static IndexState {
        /// Any number of copies of this crate can each have one, since it never uses the scratch slots.
        static OWN: IndexState = IndexState::without_scratch();
        when!(bare {{
            let _ = first.map(|first| first.state);
            &OWN
        }} else {
            first.map_or(&OWN, |first| &first.state)
        })
    }

    /// Whether the position is a key, and not an `order`.
    pub(super) fn is_key(&self) -> bool {
        self.key_type.is_some()
    }

    /// Whether the two are one key of one registry.
    pub(super) fn clashes_with(&self, other: &Self) -> bool {
        self.is_key() && self.compare(other).is_eq()
    }
}

impl SortKey for Tag {
    fn show(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: the position is what `key_type` is for.
        let show = |key_type: &KeyType| unsafe { (key_type.show)(&self.position, formatter) };
        self.key_type.map_or(Ok(()), show)
    }

    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        let (one, two) = (&self.position, &other.position);
        // SAFETY: within a registry both hold what `key_type` is for.
        self.registry.cmp(&other.registry).then_with(|| unsafe {
            match self.key_type {
                Some(key_type) => (key_type.compare)(one, two),
                None => read::<i32>(one).cmp(&read(two)),
            }
        })
    }
}
