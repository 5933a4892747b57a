//! Room for indexes whose parts must lie side by side, without an allocator.
//!
//! It is one large static, of which the system backs only the pages that are used. Whoever gets none must do
//! without, so it only ever adds speed.

/// Whether [`take`] can succeed.
pub(crate) const EXISTS: bool = holds!(paged);

/// What each part's address is a multiple of.
pub(crate) const ALIGN: usize = 64;

when! { paged {
    use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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
