//! Room for indexes whose parts must lie side by side, without an allocator.
//!
//! It is one large static, of which the system backs only the pages that are used. Whoever gets none must do
//! without, so it only ever adds speed.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicUsize};

/// Whether [`take`] can succeed.
pub(crate) const EXISTS: bool = holds!(paged);

/// How many copies to keep of what refers to the pool. With none it takes no RAM.
pub(crate) const COPIES: usize = EXISTS as usize;

/// What each part's address is a multiple of.
pub(crate) const ALIGN: usize = 64;

when! { paged {
    const ROOM: usize = 8 << 20;

    #[repr(C, align(64))]
    struct Pool {
        bytes: core::mem::MaybeUninit<[u8; ROOM]>,
        used: AtomicUsize,
    }

    impl Pool {
        #[allow(dead_code, reason = "assembly may define the pool")]
        const fn empty() -> Self {
            Self { bytes: core::mem::MaybeUninit::uninit(), used: AtomicUsize::new(0) }
        }
    }

    when! { elf { when! { assembler {
        // A static of Rust's has debug information. If the linker drops it, that claims the addresses from zero to its
        // size, and lldb finds no lines in the code there. Copies of this crate share the symbol.
        core::arch::global_asm!(
            ".ifndef {pool}\n.pushsection .bss.{pool},\"aw\",%nobits\n.weak {pool}\n.hidden {pool}\n\
             .balign {align}\n{pool}: .zero {size}\n.popsection\n.endif",
            pool = sym POOL,
            align = const align_of::<Pool>(),
            size = const size_of::<Pool>(),
        );
        unsafe extern "C" {
            #[link_name = "linkage_pool_of_8_mib"]
            static mut POOL: Pool;
        }
    } else {
        static mut POOL: Pool = Pool::empty();
    } } } else {
        static mut POOL: Pool = Pool::empty();
    } }

    /// `len` bytes of zeros that nothing else will use, unless the room has run out.
    // Inlined, it could name the hidden symbol from another image.
    #[inline(never)]
    pub(crate) fn take(len: usize) -> Option<*mut u8> {
        let pool = &raw mut POOL;
        // SAFETY: the counter is only ever used atomically.
        let counter = unsafe { &(*pool).used };
        let len = len.checked_next_multiple_of(ALIGN)?;
        let grown = |used: usize| used.checked_add(len).filter(|&end| end <= ROOM);
        let mut used = counter.load(Relaxed);
        while let Err(moved) = counter.compare_exchange(used, grown(used)?, Relaxed, Relaxed) {
            used = moved;
        }
        // SAFETY: those bytes are within the pool, and no other caller gets them.
        unsafe {
            let start = (&raw mut (*pool).bytes).cast::<u8>().add(used);
            start.write_bytes(0, len);
            Some(start)
        }
    }
} else {
    #[inline]
    pub(crate) fn take(_: usize) -> Option<*mut u8> {
        None
    }
} }

/// Items that lie side by side in the pool, once something has listed them.
pub(crate) struct List([(AtomicPtr<u8>, AtomicUsize); COPIES]);

impl List {
    pub(crate) const fn new() -> Self {
        Self([const { (AtomicPtr::new(core::ptr::null_mut()), AtomicUsize::new(0)) }; COPIES])
    }

    /// Lists what `item` gives for each of `0..len`, if there is room. Two callers at once only waste some.
    pub(crate) fn fill<T>(&self, len: usize, item: impl Fn(usize) -> T) {
        const { assert!(align_of::<T>() <= ALIGN) };
        if let Some((start, count)) = self.0.first()
            && let Some(first) = take(len.saturating_mul(size_of::<T>()))
        {
            for index in 0..len {
                // SAFETY: there is room for each, which no reader has yet.
                unsafe { first.cast::<T>().add(index).write(item(index)) };
            }
            count.store(len, Relaxed);
            start.store(first, Release);
        }
    }

    /// # Safety
    /// Each item is a valid `T`, and every call of [`Self::fill`] has the same length.
    #[inline]
    pub(crate) unsafe fn get<T>(&self) -> Option<&'static [T]> {
        let (start, count) = self.0.first()?;
        let first = start.load(Acquire);
        // SAFETY: the caller's promise, and nothing writes to that part of the pool again.
        (!first.is_null())
            .then(|| unsafe { core::slice::from_raw_parts(first.cast(), count.load(Relaxed)) })
    }
}
