//! Finds images in the process's module list, and their sets by the section of presence records.

use core::ffi::c_void;
use core::{ptr, slice};
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::vec;
use std::vec::Vec;

use object::LittleEndian;
use object::pe::ImageDosHeader;
#[cfg(target_pointer_width = "32")]
use object::pe::ImageNtHeaders32 as NtHeaders;
#[cfg(target_pointer_width = "64")]
use object::pe::ImageNtHeaders64 as NtHeaders;
use object::read::pe::{ImageNtHeaders, ImageOptionalHeader};

use crate::format::{COFF_PRESENCES, Presence};
use crate::kernel32::{FROM_ADDRESS, GetModuleHandleExW, PIN};

pub(crate) const EXISTS: bool = true;

/// A module's handle is the address of its headers.
type Module = *mut c_void;

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn GetCurrentProcess() -> *mut c_void;
    fn K32EnumProcessModules(
        process: *mut c_void,
        modules: *mut Module,
        bytes: u32,
        needed: *mut u32,
    ) -> i32;
    fn GetModuleFileNameW(module: Module, name: *mut u16, capacity: u32) -> u32;
    fn LoadLibraryW(name: *const u16) -> Module;
    fn FreeLibrary(module: Module) -> i32;
}

/// An image that stays loaded while this lives.
pub(crate) struct Held {
    pub(crate) path: PathBuf,
    pub(crate) presences: Vec<*const Presence>,
    module: Reference,
}

impl Held {
    /// Keeps the image loaded for good.
    pub(crate) fn pin(&self) -> bool {
        Reference::new(self.module.0, PIN).is_some()
    }
}

/// One count on a module.
struct Reference(Module);

impl Reference {
    /// `None` if no module is at `address` any more.
    fn new(address: Module, flags: u32) -> Option<Self> {
        let mut module = ptr::null_mut();
        // SAFETY: the address is only looked up.
        let found =
            unsafe { GetModuleHandleExW(FROM_ADDRESS | flags, address.cast(), &raw mut module) }
                != 0;
        found
            .then(|| Self(module))
            .filter(|found| found.0 == address)
    }

    fn presences(&self) -> Option<Vec<*const Presence>> {
        // SAFETY: the module is held, and its headers fill at least a page.
        let headers = |len| unsafe { slice::from_raw_parts(self.0.cast::<u8>(), len) };
        let mut offset = ImageDosHeader::parse(headers(4096))
            .ok()?
            .nt_headers_offset()
            .into();
        let (nt, _) = NtHeaders::parse(headers(4096), &mut offset).ok()?;
        let sections = nt
            .sections(
                headers(nt.optional_header().size_of_headers() as usize),
                offset,
            )
            .ok()?;
        let name = COFF_PRESENCES.as_bytes();
        let section = sections.iter().find(|section| section.raw_name() == name)?;
        let (start, size) = (
            section.virtual_address.get(LittleEndian),
            section.virtual_size.get(LittleEndian),
        );
        // SAFETY: the section is mapped, and holds only pointers and the linker's padding.
        let listed: &[*const Presence] = unsafe {
            slice::from_raw_parts(
                self.0.byte_add(start as usize).cast(),
                size as usize / size_of::<usize>(),
            )
        };
        Some(
            listed
                .iter()
                .copied()
                .filter(|presence| !presence.is_null())
                .collect(),
        )
    }
}

impl Drop for Reference {
    fn drop(&mut self) {
        // SAFETY: it gives back the count that this holds.
        unsafe { FreeLibrary(self.0) };
    }
}

fn list() -> Vec<Module> {
    const ATTEMPTS: usize = 1000;
    let mut modules = Vec::new();
    // The call fails if another thread changes the list under it.
    for _ in 0..ATTEMPTS {
        let (room, mut needed) = (size_of_val(&*modules) as u32, 0);
        // SAFETY: the vector has `room` bytes.
        if unsafe {
            K32EnumProcessModules(
                GetCurrentProcess(),
                modules.as_mut_ptr(),
                room,
                &raw mut needed,
            )
        } != 0
        {
            modules.resize(needed as usize / size_of::<Module>(), ptr::null_mut());
            if needed <= room {
                return modules;
            }
        }
    }
    panic!(
        "the list of loaded modules cannot be read: {}",
        std::io::Error::last_os_error()
    )
}

/// Each image that has sets.
pub(crate) fn images() -> impl Iterator<Item = Held> {
    list().into_iter().filter_map(|address| {
        let module = Reference::new(address, 0)?;
        // An image without sets is left alone. The addresses hold only once it is settled, so they are read again.
        module.presences()?;
        let mut name = vec![0; 1 << 15];
        // SAFETY: the module is held, and the vector has that capacity.
        let len = unsafe { GetModuleFileNameW(module.0, name.as_mut_ptr(), name.len() as u32) };
        // SAFETY: the module is loaded, so this only waits for a thread that is still initialising it.
        let settled = unsafe { LoadLibraryW(name.as_ptr()) };
        let settled = (!settled.is_null()).then(|| Reference(settled))?;
        (settled.0 == module.0).then_some(())?;
        Some(Held {
            path: OsString::from_wide(&name[..len as usize]).into(),
            presences: module.presences()?,
            module,
        })
    })
}
