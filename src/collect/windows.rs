//! What it takes to add a Windows image's table.

use core::ffi::c_void;
use core::{ptr, slice};

use super::table::Member;
use crate::kernel32::{FROM_ADDRESS, GetModuleHandleExW, PIN};

/// Keeps the image that holds `address` loaded for good.
pub(super) fn pin(address: *const c_void) {
    let mut module = ptr::null_mut();
    // SAFETY: the address is only looked up.
    let is_pinned =
        unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, address.cast(), &raw mut module) } != 0;
    assert!(
        is_pinned,
        "a library that submits values cannot be kept loaded"
    );
}

/// The records between one crate's markers. Other crates' markers lie at both ends, and are all zeros.
///
/// # Safety
/// The two are markers on either side of an image's records.
pub unsafe fn between(first: *const Member, last: *const Member) -> &'static [Member] {
    // To the optimiser a marker is an object of its own, through which no record could be read.
    let (mut start, last) = core::hint::black_box((first.cast::<u64>(), last.cast::<u64>()));
    // SAFETY: all up to `last` is in one section. A record starts with its tag, which is not zero.
    unsafe {
        while start < last && *start == 0 {
            start = start.add(1);
        }
        let (records, mut len) = (start.cast::<Member>(), 0);
        while start < last && *start != 0 {
            (start, len) = (start.byte_add(size_of::<Member>()), len + 1);
        }
        while start < last {
            assert!(
                *start == 0,
                "the linker padded a set's section; link with /INCREMENTAL:NO"
            );
            start = start.add(1);
        }
        slice::from_raw_parts(records, len)
    }
}
