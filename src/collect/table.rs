//! The records that each image holds.
//!
//! Nearly every program has one table: that of the image that holds this crate. A Rust `dylib`, or a program
//! that uses one, adds its own table to a list when it is loaded.

use core::cmp::Ordering;
use core::ops::Range;
use core::ptr::{self, NonNull};
use core::sync::atomic::Ordering::{Acquire, Relaxed};
use core::sync::atomic::{AtomicPtr, AtomicUsize};
use core::{iter, mem, slice};

use super::tag::Tag;
#[cfg(windows)]
pub use super::windows::between;
use crate::format::{Bounds, Descriptor, Kind, RecordLayout, RegistryDescriptor};
use crate::ordered::{Index, Record};

/// What the section holds for each entry.
pub type Member = Record<Tag, ()>;

impl Member {
    #[inline]
    pub(super) fn address(&self) -> NonNull<()> {
        // SAFETY: it is a static's address.
        unsafe { NonNull::new_unchecked(self.value.cast_mut()) }
    }
}

/// Where a reader finds the parts of a [`Member`].
pub(crate) const LAYOUT: RecordLayout = RecordLayout {
    key: mem::offset_of!(Tag, position),
    ..Member::LAYOUT
};

/// One image's records.
pub struct Table {
    /// The start and number of its records, but for `HOME`, whose records are `SHARED`.
    start: AtomicPtr<Member>,
    len: AtomicUsize,
    next: AtomicPtr<Table>,
}

// Defines `SHARED`, the records of the image that holds this crate. Where other crates cannot describe them, it
// also defines their `DESCRIPTOR`.
__target! { submitted }

/// That of the image that holds this crate.
pub(super) static HOME: Table = Table::new();

/// The descriptor, at `this`, of the table that has `bounds`.
pub const fn descriptor(this: *const RegistryDescriptor, bounds: Bounds) -> RegistryDescriptor {
    let descriptor = Descriptor {
        this: this.cast(),
        kind: Kind::OrderedSet,
        record: LAYOUT,
        bounds,
        ..Descriptor::BLANK
    };
    RegistryDescriptor::new(descriptor, RegistryDescriptor::TABLE)
}

/// Keeps `DESCRIPTOR` in the program. Unlike a static, code can refer to another DLL.
#[cfg(windows)]
pub fn keep_descriptor() {
    core::hint::black_box(&DESCRIPTOR);
}

impl Table {
    /// A table that is in no list.
    #[expect(clippy::new_without_default, reason = "only statics hold this")]
    pub const fn new() -> Self {
        Self {
            start: AtomicPtr::new(ptr::null_mut()),
            len: AtomicUsize::new(0),
            next: AtomicPtr::new(ptr::null_mut()),
        }
    }

    /// Adds this to the list with its image's `members`, unless another crate of that image has added them.
    /// Only one constructor calls it.
    ///
    /// It is inlined so that only a program that submits values needs the loader's functions.
    #[cfg(any(unix, windows))]
    #[inline]
    pub fn join(&'static self, members: &'static [Member]) {
        if let Some(start) = unless_joined(members) {
            // Entries are handed out as `'static`.
            #[cfg(all(unix, not(target_feature = "crt-static")))]
            super::unix::pin(start);
            #[cfg(windows)]
            super::windows::pin(start);
            self.append(members);
        }
    }

    #[cfg(any(unix, windows))]
    fn append(&'static self, members: &'static [Member]) {
        let start = members.as_ptr();
        self.start.store(start.cast_mut(), Relaxed);
        self.len.store(members.len(), Relaxed);
        let (mut last, this) = (&HOME, ptr::from_ref(self).cast_mut());
        while let Err(next) = last.next.compare_exchange(
            ptr::null_mut(),
            this,
            core::sync::atomic::Ordering::Release,
            Acquire,
        ) {
            // SAFETY: the list holds only statics of images that stay loaded.
            last = unsafe { &*next };
        }
    }

    #[inline]
    pub(super) fn index(&'static self) -> Index<Tag, (), false> {
        let records = match ptr::eq(self, &HOME) {
            true => SHARED.as_slice(),
            // SAFETY: `join` stored the parts of a static slice before this could be found in the list.
            false => unsafe {
                slice::from_raw_parts(self.start.load(Relaxed), self.len.load(Relaxed))
            },
        };
        Index {
            records,
            state: Tag::state(records.first().map(|first| &first.key)),
        }
    }

    /// The ranks that the records of `registry` have in its index.
    pub(super) fn ranks(&'static self, registry: u64) -> Range<usize> {
        let index = self.index();
        let start = index.count_before(&|member| member.key.registry < registry);
        start..index.count_before(&|member| member.key.registry <= registry)
    }

    /// The table that joined after this one.
    #[inline]
    pub(super) fn next(&self) -> Option<&'static Self> {
        // SAFETY: the list holds only statics of images that stay loaded.
        unsafe { self.next.load(Acquire).as_ref() }
    }
}

/// The address of `members`, unless a table has them already.
#[cfg(any(unix, windows))]
fn unless_joined(members: &[Member]) -> Option<*const core::ffi::c_void> {
    let start = members.as_ptr();
    let is_new = all().all(|known| known.index().records.as_ptr() != start);
    is_new.then_some(start.cast())
}

pub(super) fn all() -> impl Iterator<Item = &'static Table> {
    iter::successors(Some(&HOME), |table| table.next())
}

/// The order across tables. Within one, records that tie are in the order of their addresses too.
pub(super) fn compare(one: &Member, other: &Member) -> Ordering {
    one.compare(other)
        .then(ptr::from_ref(one).cmp(&ptr::from_ref(other)))
}

/// The first record of all tables that does not come `before` some place in the order.
pub(super) fn first_not(before: &dyn Fn(&Member) -> bool) -> Option<&'static Member> {
    let first_of = |table: &'static Table| {
        let index = table.index();
        index.at(index.count_before(before))
    };
    all()
        .filter_map(first_of)
        .min_by(|one, other| compare(one, other))
}

/// The record after `member`. It panics if the two have one key.
pub(super) fn following(member: &Member) -> Option<&'static Member> {
    let next = first_not(&|other| compare(other, member).is_le())?;
    refuse_clash(member, next);
    Some(next)
}

pub(super) fn refuse_clash(one: &Member, other: &Member) {
    if one.key.clashes_with(&other.key) {
        one.duplicate(other);
    }
}
