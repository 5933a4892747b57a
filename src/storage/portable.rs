//! Sets for targets that have no section bounds: wasm and Miri.
//!
//! An early constructor links each entry into its set's list. The first read moves the entries side by
//! side, so a named entry becomes an `Entry` that leads to its element's new place.

use core::alloc::Layout;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use core::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use core::{ptr, slice};

use super::section;
use crate::format::Bounds;

/// Where a set's entries are.
#[derive(Clone, Copy)]
pub enum Storage {
    /// In a section that C fills too.
    Section(Bounds),
    /// In a list.
    Registry(*const Registry),
}

impl Storage {
    /// The entries are those within `bounds`.
    pub const fn section(bounds: Bounds) -> Self {
        Self::Section(bounds)
    }

    pub(crate) const fn bounds(&self) -> Bounds {
        match self {
            Self::Section(bounds) => *bounds,
            Self::Registry(_) => Bounds::NONE,
        }
    }

    /// # Safety
    /// The storage holds only values of `T`.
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
            Self::Section(bounds) => section::index_of_copy(bounds, entry),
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

    /// Adds the entry at `value` to `storage`, once: wasm runs constructors again before each exported
    /// function.
    pub(crate) fn join(&'static self, storage: &Storage, value: *const u8) {
        let Storage::Registry(registry) = *storage else {
            unreachable!("entries of a named section are placed by the linker")
        };
        // SAFETY: a registry is a static.
        let registry = unsafe { &*registry };
        if !self.value.load(Relaxed).is_null() {
            return;
        }
        assert!(
            registry.gathered.load(Acquire).is_null(),
            "a linker set was read before all of its entries were registered"
        );
        self.value.store(value.cast_mut(), Relaxed);
        self.index
            .store(registry.len.fetch_add(1, Relaxed), Relaxed);
        let older = registry
            .newest
            .swap(ptr::from_ref(self).cast_mut(), Relaxed);
        self.older.store(older, Relaxed);
    }

    /// The entry's place in its set's slice.
    #[inline]
    pub(crate) fn index(&self) -> usize {
        assert!(
            !self.value.load(Relaxed).is_null(),
            "an entry was used before its constructor ran"
        );
        self.index.load(Relaxed)
    }
}
