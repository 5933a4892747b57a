//! What the shared records sort by, and how generated code makes one.

use core::cmp::Ordering;
use core::fmt;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::table::Member;
use super::{CollectByKey, CollectInOrder};
use crate::Key;
use crate::ordered::{IndexState, RecordSlots, Site, SiteText, SortKey};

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
            registry: T::__REGISTRY,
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

    /// Whether the two are one key of one registry.
    pub(super) fn clashes_with(&self, other: &Self) -> bool {
        self.key_type.is_some() && self.compare(other).is_eq()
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

/// Carries a submitted value's type, which only rustc knows, from the value to its tag.
///
/// The value cannot be passed to a function instead: only a borrow that is written in a field of the record's own
/// initialiser lives for good.
pub struct TypeOf<T>(PhantomData<fn(T) -> T>);

impl<T> TypeOf<T> {
    /// Of a type that is yet to be inferred.
    pub const UNKNOWN: Self = Self(PhantomData);
}

impl<T> Clone for TypeOf<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for TypeOf<T> {}

/// Ties a value to its [`TypeOf`]. Its address is the value's.
#[repr(transparent)]
#[expect(missing_docs, reason = "the type explains its fields")]
pub struct Typed<T> {
    pub value: T,
    pub ty: TypeOf<T>,
}

/// The record of an entry that has `order`, but for its value. The last four parameters say where it was written.
pub const fn in_order<T: CollectInOrder>(
    _: TypeOf<T>,
    order: i32,
    slots: RecordSlots,
    line: u32,
    column: u32,
    ordinal: u32,
    text: SiteText,
) -> Member {
    let key = Tag {
        registry: T::__REGISTRY,
        // SAFETY: any bytes will do.
        position: unsafe { Erased { value: order }.bytes },
        key_type: None,
        state: const { unbuilt() },
    };
    Member {
        key,
        value: core::ptr::null(),
        slots,
        site: Site::new(line, column, ordinal, text),
    }
}

/// The same for an entry that has `key`.
pub const fn by_key<T: CollectByKey>(
    _: TypeOf<T>,
    key: <T::Key as Key>::Query<'static>,
    slots: RecordSlots,
    line: u32,
    column: u32,
    ordinal: u32,
    text: SiteText,
) -> Member {
    Member {
        key: Tag::keyed::<T>(key),
        value: core::ptr::null(),
        slots,
        site: Site::new(line, column, ordinal, text),
    }
}
