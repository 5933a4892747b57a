//! Sets for targets that have no section bounds: wasm and Miri.
//!
//! An early constructor links each entry into its set's list. The first read moves the entries side by
//! side, so a named entry becomes an `Entry` that leads to its element's new place.

use core::alloc::Layout;
use core::mem::offset_of;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use core::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use core::{ptr, slice};

use super::section;
use crate::Set;
use crate::format::Bounds;

/// Defines functions that each stop the program with one message.
///
/// On wasm the code that panics is ten times the size of all else here, and shows its message only to a hook. So a
/// release build traps instead, in a function whose name says why.
macro_rules! failures {
    ($($name:ident: $message:literal,)*) => {$(
        #[cold]
        #[inline(never)]
        fn $name() -> ! {
            #[cfg(all(target_arch = "wasm32", not(debug_assertions)))]
            {
                // Without this, the optimiser would give all of them one name.
                core::hint::black_box($message.len());
                core::arch::wasm32::unreachable()
            }
            #[cfg(not(all(target_arch = "wasm32", not(debug_assertions))))]
            panic!($message)
        }
    )*};
}

failures! {
    set_read_before_wasm_call_ctors: "a linker set was read before constructors ran: call `__wasm_call_ctors` or `_initialize` first",
    set_read_before_all_entries_were_registered: "a linker set was read before all of its entries were registered",
    entry_used_before_its_constructor: "an entry was used before its constructor ran",
    no_memory_for_a_set: "no memory for a linker set",
}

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
    pub(crate) unsafe fn entries<T: 'static>(&self) -> &'static [T] {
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

    /// `entry` is the address of `link`, through which the rest of its entry can be read too.
    fn add(&self, link: &Link, entry: *const Link) {
        if !self.gathered.load(Acquire).is_null() {
            set_read_before_all_entries_were_registered();
        }
        link.number
            .store(self.len.fetch_add(1, Relaxed) + 1, Relaxed);
        link.older
            .store(self.newest.swap(entry.cast_mut(), Relaxed), Relaxed);
    }

    /// # Safety
    /// Every link leads to a `T`.
    #[inline]
    unsafe fn entries<T: 'static>(&self) -> &'static [T] {
        let mut start = self.gathered.load(Acquire);
        if start.is_null() {
            start = self.gather(Layout::new::<T>(), offset_of!(Entry<T>, __linkage_value));
        }
        // SAFETY: `gather` filled this memory, never frees it, and lets `len` grow no more.
        unsafe { slice::from_raw_parts(start.cast(), self.len.load(Relaxed)) }
    }

    /// Threads that race each make a copy, and one wins. The originals are never used again.
    #[cold]
    fn gather(&self, element: Layout, value_offset: usize) -> *mut u8 {
        if !self.opened.load(Relaxed) {
            set_read_before_wasm_call_ctors();
        }
        let size = element.size();
        let start = match self.len.load(Relaxed) * size {
            0 => ptr::without_provenance_mut(element.align()),
            bytes => {
                let block = reserve(bytes + element.align() - 1);
                if block.is_null() {
                    no_memory_for_a_set();
                }
                block.wrapping_add(block.addr().wrapping_neg() % element.align())
            }
        };
        let mut link = self.newest.load(Relaxed);
        for index in (0..self.len.load(Relaxed)).rev() {
            // SAFETY: the list has `len` links, each at the start of an entry. The block has room for their values.
            unsafe {
                start
                    .add(index * size)
                    .copy_from(link.byte_add(value_offset).cast(), size);
                link = (*link).older.load(Relaxed);
            }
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

/// An entry of a set on this back end. It dereferences to the element.
///
/// The odd names keep these fields from hiding the element's.
#[repr(C)]
pub struct Entry<T: 'static> {
    #[doc(hidden)]
    pub __linkage_link: Link,
    #[doc(hidden)]
    pub __linkage_set: &'static Set<T>,
    #[doc(hidden)]
    pub __linkage_value: T,
}

impl<T> Entry<T> {
    /// Adds `entry` to its set, once: wasm runs constructors again before each exported function.
    #[doc(hidden)]
    #[inline(never)]
    pub fn __register(entry: &'static Self) {
        // Entries of a named section are placed by the linker, and have no constructor.
        if let Storage::Registry(registry) = entry.__linkage_set.storage
            && entry.__linkage_link.number.load(Relaxed) == 0
        {
            // SAFETY: a registry is a static.
            unsafe { &*registry }.add(&entry.__linkage_link, ptr::from_ref(entry).cast());
        }
    }
}

/// An entry's place in its set's list.
pub struct Link {
    older: AtomicPtr<Link>,
    /// Its place in the set's slice, counted from 1, or 0 before it is added.
    number: AtomicUsize,
}

impl Link {
    /// A link that is in no list yet.
    #[expect(clippy::new_without_default, reason = "only statics hold this")]
    pub const fn new() -> Self {
        Self {
            older: AtomicPtr::new(ptr::null_mut()),
            number: AtomicUsize::new(0),
        }
    }

    /// The entry's place in its set's slice.
    #[inline]
    pub(crate) fn index(&self) -> usize {
        match self.number.load(Relaxed) {
            0 => entry_used_before_its_constructor(),
            number => number - 1,
        }
    }
}
