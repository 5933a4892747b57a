//! Finds images with `dl_iterate_phdr`, and their sets by the notes that lead to presence records.

#[path = "dlopen.rs"]
mod dlopen;

use core::ffi::{CStr, c_int, c_void};
use core::{ptr, slice};
use std::ffi::CString;
use std::vec::Vec;

use crate::format::{ELF_PRESENCE_OWNER, Presence};
use dlopen::Held;

pub(crate) const EXISTS: bool = true;

/// What the loader's list said of an image. It may be gone by now, or not be relocated yet.
struct Listed {
    name: CString,
    base: usize,
    presences: Vec<*const Presence>,
}

/// Each image that has sets. The list is read again once an image is held, as only then is it settled.
pub(crate) fn images() -> impl Iterator<Item = Held> {
    let with_sets = list()
        .into_iter()
        .enumerate()
        .filter(|(_, image)| !image.presences.is_empty());
    with_sets.filter_map(|(position, image)| {
        let (mut held, image) = if position == 0 {
            (Held::program(), image)
        } else {
            let held = Held::library(&image.name)?;
            let is_held =
                |again: &Listed| again.name == image.name && is_based_at(&held, again.base);
            let image = list().into_iter().find(is_held)?;
            (held, image)
        };
        held.presences = image.presences;
        Some(held)
    })
}

/// glibc also matches a name by its file, so a handle may be to another image than the one so named.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn is_based_at(held: &Held, base: usize) -> bool {
    held.library.as_ref().is_some_and(|(_, handle)| {
        let mut link_map: *const usize = ptr::null();
        // SAFETY: the handle is open, and a `link_map` starts with its image's base.
        unsafe {
            libc::dlinfo(
                handle.as_ptr(),
                libc::RTLD_DI_LINKMAP,
                (&raw mut link_map).cast(),
            ) == 0
                && *link_map == base
        }
    })
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn is_based_at(_: &Held, _: usize) -> bool {
    true
}

/// Every image, the program first.
fn list() -> Vec<Listed> {
    unsafe extern "C" fn add(
        info: *mut libc::dl_phdr_info,
        _: usize,
        images: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader unmaps nothing during this call, and `images` is the vector below.
        unsafe { (*images.cast::<Vec<Listed>>()).push(read(&*info)) };
        0
    }
    let mut images = Vec::<Listed>::new();
    // SAFETY: `add` takes what is passed here.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut images).cast()) };
    images
}

/// # Safety
/// `info` is of an image that is mapped.
unsafe fn read(info: &libc::dl_phdr_info) -> Listed {
    const PT_NOTE: u32 = 4;
    let base = info.dlpi_addr as usize;
    let mut image = Listed {
        name: CString::default(),
        base,
        presences: Vec::new(),
    };
    if info.dlpi_name.is_null() || info.dlpi_phdr.is_null() {
        return image;
    }
    // SAFETY: the loader gives a name and `dlpi_phnum` headers.
    let (name, headers) = unsafe {
        (
            CStr::from_ptr(info.dlpi_name),
            slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()),
        )
    };
    image.name = name.into();
    for notes in headers
        .iter()
        .filter(|header| header.p_type == PT_NOTE && header.p_vaddr != 0)
    {
        let start = ptr::with_exposed_provenance(base.wrapping_add(notes.p_vaddr as usize));
        // SAFETY: a note segment that has an address is mapped, and read-only.
        image.presences.extend(presences(unsafe {
            slice::from_raw_parts(start, notes.p_memsz as usize)
        }));
    }
    image
}

/// Looks at every fourth byte instead of walking the notes: mold puts notes that are aligned to 4 and to 8
/// in one segment, so no one rule finds each next header.
fn presences(notes: &[u8]) -> impl Iterator<Item = *const Presence> {
    const OWNER: &[u8] = ELF_PRESENCE_OWNER.to_bytes_with_nul();
    notes.windows(24).step_by(4).filter_map(|note| {
        let [owner_size, size, _version, _, _, offset] = note.as_chunks().0 else {
            return None;
        };
        let sizes = [owner_size, size].map(|size| u32::from_ne_bytes(*size));
        (sizes == [8, 4] && &note[12..20] == OWNER).then(|| {
            let address = offset
                .as_ptr()
                .addr()
                .wrapping_add_signed(i32::from_ne_bytes(*offset) as isize);
            ptr::with_exposed_provenance(address)
        })
    })
}
