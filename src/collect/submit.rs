//! What `submit!` makes a record with.

use core::marker::PhantomData;
use core::mem::transmute;
use core::ptr;

use super::table::Member;
use super::tag::Tag;
use super::{CollectByKey, CollectInOrder};
use crate::Key;
use crate::ordered::{RecordSlots, Site, SiteText};

when! { portable {
    /// The type of a record's static, which a constructor adds to a list of `Member`s.
    pub type Submission = Member;
} else { when! { bare {
    /// The type of a record's static, in which nothing can change.
    pub type Submission = Member;
} else {
    use core::cell::UnsafeCell;
    use core::mem::{MaybeUninit, offset_of};

    /// A [`Member`] as its static is declared. rustc searches each static's type anew for what can change, and
    /// describes it anew for each module. With so little to find, a large registry builds over a tenth faster.
    #[repr(C)]
    #[expect(missing_docs, reason = "they hold the fields of a `Member`")]
    pub struct Submission {
        pub key: Opaque<[u64; size_of::<Tag>() / size_of::<u64>()]>,
        pub value: *const (),
        pub rest: Opaque<[u8; size_of::<Member>() - offset_of!(Member, slots)]>,
    }

    type Opaque<Room> = UnsafeCell<MaybeUninit<Room>>;

    const _: () = assert!(
        offset_of!(Submission, value) == offset_of!(Member, value) && align_of::<Submission>() == align_of::<Member>()
    );

    // SAFETY: it is only ever read as a `Member`.
    unsafe impl Sync for Submission {}
} } } }

/// An empty array, which carries a submitted value's type from the value to its tag. Only rustc knows that type.
///
/// The value cannot be passed to a function instead: only a borrow that is written in a field of the record's own
/// initialiser lives for good.
pub type TypeOf<T> = [Invariant<T>; 0];

/// Being a struct, it makes both uses of one [`TypeOf`] name the very same type, lifetimes included.
pub struct Invariant<T>(PhantomData<fn(T) -> T>);

impl<T> Clone for Invariant<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Invariant<T> {}

/// Ties a value to its `TypeOf`. Its address is the value's.
#[repr(transparent)]
#[expect(missing_docs, reason = "the type explains its fields")]
pub struct Typed<T> {
    pub value: T,
    pub ty: TypeOf<T>,
}

/// A record but for its value.
#[allow(
    clippy::useless_transmute,
    reason = "on some targets a `Submission` is a `Member`"
)]
const fn submission(key: Tag, slots: RecordSlots, site: Site) -> Submission {
    let value = const { ptr::null() };
    // SAFETY: the two have one layout.
    unsafe {
        transmute::<Member, Submission>(Member {
            key,
            value,
            slots,
            site,
        })
    }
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
) -> Submission {
    let site = Site::new(line, column, ordinal, text);
    submission(Tag::ordered::<T>(order), slots, site)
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
) -> Submission {
    let site = Site::new(line, column, ordinal, text);
    submission(Tag::keyed::<T>(key), slots, site)
}
