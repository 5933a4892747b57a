//! Sets for targets that have no section bounds: wasm and Miri.
//!
//! An early constructor links each entry into its set's list. The first read moves the entries side by
//! side, so a named entry becomes an [`Entry`] that leads to its element's new place.

use core::alloc::Layout;
use core::ops::Deref;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use core::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use core::{fmt, ptr, slice};

use super::{format, section};
use crate::Set;
use crate::format::Bounds;

pub(crate) mod support {
    pub use super::{Entry, Link, Registry, Storage};
    pub use __entry as plain_entry;
    pub use crate::{__element as element, __if_linked as claim_key};
}

#[cfg(feature = "std")]
pub(super) const IS_LINKED: bool = false;

/// Where a set's entries are.
#[derive(Clone, Copy)]
pub enum Storage {
    /// In a section that C fills too.
    Section(Bounds),
    /// In a list.
    Registry(*const Registry),
}

impl Storage {
    /// What readers are told.
    pub const fn bounds(&self) -> Bounds {
        match self {
            Self::Section(bounds) => *bounds,
            Self::Registry(_) => Bounds::NONE,
        }
    }

    /// # Safety
    /// `__storage!` made it for `T`.
    #[inline]
    pub(crate) unsafe fn entries<T>(&self) -> &'static [T] {
        // SAFETY: the caller's promise; a registry is a static.
        unsafe {
            match self {
                Self::Section(bounds) => section::entries(bounds),
                Self::Registry(registry) => (**registry).entries(),
            }
        }
    }

    /// The index of an entry that the slice holds a copy of.
    pub(crate) fn index_of_copy<T>(&self, entry: &T) -> Option<usize> {
        match self {
            Self::Section(bounds) => format::index_of_copy(bounds, entry),
            Self::Registry(_) => None,
        }
    }
}

/// One set's list. Only constructors write to it, and those run on one thread.
pub struct Registry {
    opened: AtomicBool,
    newest: AtomicPtr<Link>,
    len: AtomicUsize,
    gathered: AtomicPtr<u8>,
}

impl Registry {
    /// A list that no constructor has touched.
    #[expect(clippy::new_without_default, reason = "only statics hold this")]
    pub const fn new() -> Self {
        Self {
            opened: AtomicBool::new(false),
            newest: AtomicPtr::new(ptr::null_mut()),
            len: AtomicUsize::new(0),
            gathered: AtomicPtr::new(ptr::null_mut()),
        }
    }

    /// A list that is read only by constructors, or on request.
    pub const fn opened() -> Self {
        Self {
            opened: AtomicBool::new(true),
            ..Self::new()
        }
    }

    /// Records that constructors run at all.
    pub fn open(&self) {
        self.opened.store(true, Relaxed);
    }

    /// # Safety
    /// Every link leads to a `T`.
    #[inline]
    unsafe fn entries<T>(&self) -> &'static [T] {
        let mut start = self.gathered.load(Acquire);
        if start.is_null() {
            start = self.gather(Layout::new::<T>());
        }
        // SAFETY: `gather` filled this memory, never frees it, and lets `len` grow no more.
        unsafe { slice::from_raw_parts(start.cast(), self.len.load(Relaxed)) }
    }

    /// Threads that race each make a copy, and one wins. The originals are never used again.
    #[cold]
    fn gather(&self, element: Layout) -> *mut u8 {
        assert!(
            self.opened.load(Relaxed),
            "a linker set was read before constructors ran: call `__wasm_call_ctors` or `_initialize` first"
        );
        let size = element.size();
        let start = match self.len.load(Relaxed) * size {
            0 => ptr::without_provenance_mut(element.align()),
            bytes => {
                let block = reserve(bytes + element.align() - 1);
                assert!(!block.is_null(), "no memory for a linker set");
                block.wrapping_add(block.addr().wrapping_neg() % element.align())
            }
        };
        let mut next = self.newest.load(Relaxed);
        // SAFETY: links are statics.
        while let Some(link) = unsafe { next.as_ref() } {
            let value = link.value.load(Relaxed);
            // SAFETY: each link has its own index below `len`, and leads to one element.
            unsafe {
                start
                    .add(link.index.load(Relaxed) * size)
                    .copy_from(value, size)
            };
            next = link.older.load(Relaxed);
        }
        self.gathered
            .compare_exchange(ptr::null_mut(), start, AcqRel, Acquire)
            .map_or_else(|winner| winner, |_| start)
    }
}

/// Memory that is never given back. Sets share pages, as one holds 64 KiB.
#[cfg(all(target_arch = "wasm32", any(target_os = "unknown", target_os = "none")))]
fn reserve(bytes: usize) -> *mut u8 {
    const PAGE: usize = 1 << 16;
    /// The next free byte of the last page taken. A page boundary means that none is left.
    static FREE: AtomicUsize = AtomicUsize::new(0);

    let fits = |free: usize| (bytes <= free.wrapping_neg() % PAGE).then(|| free + bytes);
    let mut free = FREE.load(Relaxed);
    while let Some(rest) = fits(free) {
        match FREE.compare_exchange(free, rest, Relaxed, Relaxed) {
            Ok(_) => return ptr::with_exposed_provenance_mut(free),
            Err(moved) => free = moved,
        }
    }
    match core::arch::wasm32::memory_grow(0, bytes.div_ceil(PAGE)) {
        usize::MAX => ptr::null_mut(),
        page => {
            FREE.store((page * PAGE).wrapping_add(bytes), Relaxed);
            ptr::with_exposed_provenance_mut(page * PAGE)
        }
    }
}

/// Memory that is never given back. It is C's, as the user's allocator may itself read a set.
#[cfg(not(all(target_arch = "wasm32", any(target_os = "unknown", target_os = "none"))))]
fn reserve(bytes: usize) -> *mut u8 {
    unsafe extern "C" {
        safe fn malloc(bytes: usize) -> *mut core::ffi::c_void;
    }
    malloc(bytes).cast()
}

/// An entry's place in its set's list.
pub struct Link {
    older: AtomicPtr<Link>,
    value: AtomicPtr<u8>,
    index: AtomicUsize,
}

impl Link {
    /// A link that is in no list yet.
    #[expect(clippy::new_without_default, reason = "only statics hold this")]
    pub const fn new() -> Self {
        Self {
            older: AtomicPtr::new(ptr::null_mut()),
            value: AtomicPtr::new(ptr::null_mut()),
            index: AtomicUsize::new(0),
        }
    }
}

/// An entry of a plain set on the portable back end. It dereferences to the element.
///
/// The odd names keep these fields from hiding the element's.
pub struct Entry<T: 'static> {
    #[doc(hidden)]
    pub __linkage_value: T,
    #[doc(hidden)]
    pub __linkage_set: &'static Set<T>,
    #[doc(hidden)]
    pub __linkage_link: Link,
}

impl<T> Entry<T> {
    /// Adds `entry` to its set, once: wasm runs constructors again before each exported function.
    #[doc(hidden)]
    pub fn __register(entry: &'static Self) {
        let link = &entry.__linkage_link;
        let Storage::Registry(registry) = entry.__linkage_set.storage else {
            unreachable!("entries of a named section are placed by the linker")
        };
        // SAFETY: a registry is a static.
        let registry = unsafe { &*registry };
        if !link.value.load(Relaxed).is_null() {
            return;
        }
        assert!(
            registry.gathered.load(Acquire).is_null(),
            "a linker set was read before all of its entries were registered"
        );
        let value = &raw const entry.__linkage_value;
        link.value.store(value.cast_mut().cast(), Relaxed);
        link.index
            .store(registry.len.fetch_add(1, Relaxed), Relaxed);
        let older = registry
            .newest
            .swap(ptr::from_ref(link).cast_mut(), Relaxed);
        link.older.store(older, Relaxed);
    }
}

impl<T> Deref for Entry<T> {
    type Target = T;

    fn deref(&self) -> &T {
        let link = &self.__linkage_link;
        assert!(
            !link.value.load(Relaxed).is_null(),
            "an entry was used before its constructor ran"
        );
        &self.__linkage_set.as_slice()[link.index.load(Relaxed)]
    }
}

impl<T: fmt::Debug> fmt::Debug for Entry<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, formatter)
    }
}

impl<T: fmt::Display> fmt::Display for Entry<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, formatter)
    }
}

impl<T: PartialEq> PartialEq<T> for Entry<T> {
    fn eq(&self, other: &T) -> bool {
        T::eq(self, other)
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __storage {
    ((named $($name:tt)*), $element:ty) => {
        $crate::__private::Storage::Section($crate::__bounds!((named $($name)*), $element))
    };
    ((routines $id:tt), $element:ty) => {{
        // An image without such functions must not gain a constructor; one with them has triggers.
        static __LINKAGE_REGISTRY: $crate::__private::Registry = $crate::__private::Registry::opened();
        $crate::__private::Storage::Registry(&raw const __LINKAGE_REGISTRY)
    }};
    ($place:tt, $element:ty) => {{
        static __LINKAGE_REGISTRY: $crate::__private::Registry = $crate::__private::Registry::new();
        $crate::__early!({ __LINKAGE_REGISTRY.open() });
        $crate::__private::Storage::Registry(&raw const __LINKAGE_REGISTRY)
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __element {
    ((named $($place:tt)*) $($entry:tt)*) => {
        $crate::__in_section! { (named $($place)*) $($entry)* }
    };
    ($place:tt [$($head:tt)*] $name:ident [$ty:ty] $value:tt [$set:path] $site:tt) => {
        $($head)* static $name: $crate::__private::Entry<$ty> = {
            $crate::__early!({ $crate::__private::Entry::__register(&$name) });
            $crate::__anchor!($site);
            $crate::__private::Entry {
                __linkage_value: $value,
                __linkage_set: $set.__elements(),
                __linkage_link: $crate::__private::Link::new(),
            }
        };
    };
}

/// Only its type counts, and an `Entry` is tied to its set's type already.
#[doc(hidden)]
#[macro_export]
macro_rules! __entry_address {
    ((named $($place:tt)*) $name:ident) => {
        &raw const $name
    };
    ($place:tt $name:ident) => {
        ::core::ptr::null()
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __if_linked {
    ($($items:tt)*) => {};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __routines {
    ($kind:ident $shared:ident) => {{
        // Only a linker that sorts constructors lets every entry register before any init function runs.
        #[cfg(any(miri, target_vendor = "apple"))]
        ::core::compile_error!(
            "init and fini functions need ordered constructors, which the portable back end lacks \
             under Miri and on Apple targets; put the attribute behind `cfg_attr`"
        );
        &$crate::__private::$shared
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __first_priority {
    () => {
        ".00001"
    };
}
