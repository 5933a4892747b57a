//! Room for indexes whose parts must lie side by side, without an allocator.
//!
//! It is one large static, of which the system backs only the pages that are used. Whoever gets none must do
//! without, so it only ever adds speed.

/// Whether [`take`] can succeed.
pub(crate) const EXISTS: bool = holds!(paged);

/// What each part's address is a multiple of.
pub(crate) const ALIGN: usize = 64;

/// `len` bytes of zeros that nothing else will use, unless the room has run out.
#[inline]
pub(crate) fn take(len: usize) -> Option<*mut u8> {
    when!(paged {{
        use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

        const ROOM: usize = 8 << 20;
        #[repr(align(64))]
        struct Bytes(#[expect(dead_code, reason = "only its address is used")] core::mem::MaybeUninit<[u8; ROOM]>);
        static mut BYTES: Bytes = Bytes(core::mem::MaybeUninit::uninit());
        static USED: AtomicUsize = AtomicUsize::new(0);

        let len = len.checked_next_multiple_of(ALIGN)?;
        let grown = |used: usize| used.checked_add(len).filter(|&end| end <= ROOM);
        let mut used = USED.load(Relaxed);
        while let Err(moved) = USED.compare_exchange(used, grown(used)?, Relaxed, Relaxed) {
            used = moved;
        }
        // SAFETY: those bytes are within the static, and no other caller gets them.
        unsafe {
            let start = (&raw mut BYTES).cast::<u8>().add(used);
            start.write_bytes(0, len);
            Some(start)
        }
    }} else {{
        let _ = len;
        None
    }})
}
