//! Builds a set's descriptor and its records, at compile time.

use core::mem::offset_of;
use core::ptr;
use core::sync::atomic::AtomicPtr;

use super::declared::{Contents, Declared, Exactly, check_declared};
use crate::collect::{RegistryState, table};
use crate::format::{Bounds, Descriptor, Kind, Presence, RegistryDescriptor, Text, TypeRef};
use crate::ordered::{MapRecord, Record, RecordSlots, Site, SiteText};
use crate::storage::Storage;
use crate::{Collect, Key, Set};

/// The word at [`Bounds::cache`].
pub type Cache = AtomicPtr<u8>;

/// A cache before the set's first read.
#[expect(
    clippy::declare_interior_mutable_const,
    reason = "it only initialises statics"
)]
pub const EMPTY_CACHE: Cache = AtomicPtr::new(ptr::null_mut());

/// The descriptor of a set of `E`, which has the description `element`. It has no address yet.
#[track_caller]
pub const fn descriptor<E>(
    // Shows that the set's declaration has this very element type.
    _element: *mut E,
    kind: Kind,
    texts: [&'static str; 5],
    element: TypeRef,
) -> Descriptor {
    let (element_size, element_align) = const { (size_of::<E>(), align_of::<E>()) };
    assert!(
        element_size != 0,
        "entries of no size cannot be counted or told apart; give the type a field, or use a reference to it"
    );
    // The s390x ABI aligns every static to two bytes, which would leave gaps between odd sizes.
    let is_padded = holds!(s390x) && matches!(kind, Kind::Set) && !element_size.is_multiple_of(2);
    assert!(
        !is_padded,
        "on s390x the size of a set's element must be even; add `#[repr(align(2))]`"
    );
    // SAFETY: `format` checks that a `&str` and a `Text` have one layout.
    let [path, package, package_version, compiler, element_name] =
        unsafe { core::mem::transmute::<[&str; 5], [Text; 5]>(texts) };
    Descriptor {
        kind,
        path,
        package,
        package_version,
        compiler,
        element_name,
        element_size,
        element_align,
        element,
        ..Descriptor::BLANK
    }
}

/// The descriptor of the registry of `T`, whose entries sort by a `K`. It has no address yet.
pub const fn registry_descriptor<T: Collect, K: Key>(
    kind: Kind,
    texts: [&'static str; 5],
    element: TypeRef,
) -> RegistryDescriptor {
    // Records point at the entries, so here those may have no size.
    let descriptor = Descriptor {
        element_size: size_of::<T>(),
        element_align: align_of::<T>(),
        key: K::TYPE,
        record: table::LAYOUT,
        ..descriptor::<u8>(ptr::null_mut(), kind, texts, element)
    };
    RegistryDescriptor::new(descriptor, T::__REGISTRY.tag.to_ne_bytes())
}

/// All that a loaded image has for a type's registry. Each static costs rustc more than its contents do.
#[repr(C)]
pub struct Registration {
    descriptor: RegistryDescriptor,
    /// What its first use builds.
    pub state: RegistryState,
}

/// The registration at `this`.
pub const fn registration(
    this: *const Registration,
    mut descriptor: RegistryDescriptor,
) -> Registration {
    descriptor.descriptor.this = this.cast();
    Registration {
        descriptor,
        state: const { RegistryState::new() },
    }
}

/// What an image's headers lead to.
#[repr(C)]
pub struct Announcement {
    /// It comes first, so that the static's symbol is its address.
    pub presence: Presence,
    /// A naked function that holds the set's directives. Being named here makes rustc compile it.
    pub directives: Option<extern "C" fn()>,
}

/// All that a loaded image has for a set that it declares, in one static.
#[repr(C)]
pub struct Declaration {
    /// It comes first, for the same reason.
    announcement: Announcement,
    descriptor: Descriptor,
    cache: Cache,
}

/// The declaration at `this`.
pub const fn declaration(
    this: *const Declaration,
    mut descriptor: Descriptor,
    mut bounds: Bounds,
    directives: Option<extern "C" fn()>,
) -> Declaration {
    descriptor.this = this
        .wrapping_byte_add(offset_of!(Declaration, descriptor))
        .cast();
    bounds.cache = this
        .wrapping_byte_add(offset_of!(Declaration, cache))
        .cast();
    descriptor.bounds = bounds;
    let presence = Presence {
        descriptor: descriptor.this,
        bounds,
    };
    Declaration {
        announcement: Announcement {
            presence,
            directives,
        },
        descriptor,
        cache: EMPTY_CACHE,
    }
}

impl Declaration {
    /// The set that the linker gathers.
    ///
    /// # Safety
    /// Its section holds only values of `T`.
    pub const unsafe fn set<T>(&self) -> Set<T> {
        let Descriptor { this, bounds, .. } = self.descriptor;
        // SAFETY: the caller's promise.
        unsafe { Set::__new(Storage::section(bounds), this) }
    }

    /// Where its descriptor is.
    pub const fn descriptor(&self) -> *const Descriptor {
        self.descriptor.this
    }
}

/// Completes the descriptor of an ordered set or a map, whose key is spelt `K`.
pub const fn with_records<D: Declared<Key = K>, K: Key>(descriptor: Descriptor) -> Descriptor {
    Descriptor {
        key: K::TYPE,
        record: match descriptor.kind {
            Kind::Map => MapRecord::<K, D::Element>::LAYOUT,
            _ => Record::<K, D::Element>::LAYOUT,
        },
        ..descriptor
    }
}

/// The record of the static `value` in the set `D`, whose macro gave `id`. The last four parameters say where it
/// was written.
#[track_caller]
#[expect(
    clippy::too_many_arguments,
    reason = "rustc checks arguments faster than fields"
)]
pub const fn record<D: Declared, T: Exactly<D::Element> + Sync>(
    id: u64,
    key: D::Key,
    value: &'static T,
    slots: RecordSlots,
    line: u32,
    column: u32,
    ordinal: u32,
    text: SiteText,
) -> Record<D::Key, D::Element> {
    check_declared::<D>(id);
    Record {
        key,
        // `Exactly` shows that the cast changes nothing.
        value: value as *const T as *const D::Element,
        slots,
        site: Site::new(line, column, ordinal, text),
    }
}

/// The same for a map on bare metal, whose records do not say where they were written.
#[track_caller]
pub const fn siteless_record<D: Declared, T: Exactly<D::Element> + Sync>(
    id: u64,
    key: D::Key,
    value: &'static T,
    slots: RecordSlots,
) -> Record<D::Key, D::Element, ()> {
    check_declared::<D>(id);
    let value = value as *const T as *const D::Element;
    Record {
        key,
        value,
        slots,
        site: (),
    }
}

/// The only kind of set that an alias may stand for.
#[diagnostic::on_unimplemented(
    message = "only a plain `Set` can be declared through an alias",
    label = "write `linkage::OrderedSet<T>` or `linkage::Map<K, V>` by that name"
)]
pub trait Plain {}

impl<T> Plain for Set<T> {}

/// Passes on a set whose type is an alias.
pub const fn aliased<S: Contents + Plain>(set: Set<S::Stored>) -> S {
    // SAFETY: the two types are one, and have no destructor.
    unsafe { (&raw const set).cast::<S>().read() }
}

/// Only a type without interior mutability can be borrowed in a constant. Stable Rust has no other test,
/// so the remedy is in the macro's name, which the error shows.
#[doc(hidden)]
#[macro_export]
macro_rules! __entries_stay_in_flash_so_put_mutable_parts_behind_a_reference_or_use_an_ordered_set {
    ($element:ty) => {
        const _: &[$element; 0] = &$crate::__private::no_values(::core::ptr::null());
    };
}
