//! Finds images with dyld, and their sets by the section of presence records.

#[path = "dlopen.rs"]
mod dlopen;

use core::ffi::{CStr, c_char, c_ulong, c_void};
use std::ffi::CString;
use std::vec::Vec;

use crate::format::{MACHO_PRESENCES, Presence};
use dlopen::Held;

pub(crate) const EXISTS: bool = true;

unsafe extern "C" {
    safe fn _dyld_image_count() -> u32;
    safe fn _dyld_get_image_header(index: u32) -> *const c_void;
    safe fn _dyld_get_image_name(index: u32) -> *const c_char;
    safe fn _NSGetMachExecuteHeader() -> *const c_void;
    fn getsectiondata(
        header: *const c_void,
        segment: *const c_char,
        section: *const c_char,
        size: *mut c_ulong,
    ) -> *const *const Presence;
}

/// Each image's name and header.
fn list() -> impl Iterator<Item = (CString, *const c_void)> {
    (0.._dyld_image_count()).filter_map(|index| {
        let (header, name) = (_dyld_get_image_header(index), _dyld_get_image_name(index));
        if name.is_null() {
            return None;
        }
        // SAFETY: dyld gives a C string.
        let name = CString::from(unsafe { CStr::from_ptr(name) });
        // An index moves on when another image is unloaded.
        (header == _dyld_get_image_header(index)).then_some((name, header))
    })
}

/// Each image that has sets. A header is read only once its image is held.
pub(crate) fn images() -> impl Iterator<Item = Held> {
    let listed: Vec<_> = list().collect();
    listed.into_iter().filter_map(|(name, header)| {
        let mut held = if header == _NSGetMachExecuteHeader() {
            Held::program()
        } else {
            Held::library(&name)
                .filter(|_| list().any(|again| again.1 == header && again.0 == name))?
        };
        let mut size = 0;
        // SAFETY: the image is held, and both names end in a NUL.
        let start = unsafe {
            getsectiondata(
                header,
                c"__DATA".as_ptr(),
                MACHO_PRESENCES.as_ptr(),
                &raw mut size,
            )
        };
        if start.is_null() {
            return None;
        }
        // SAFETY: the section holds only pointers.
        held.presences =
            unsafe { core::slice::from_raw_parts(start, size as usize / size_of::<usize>()) }
                .to_vec();
        Some(held)
    })
}
