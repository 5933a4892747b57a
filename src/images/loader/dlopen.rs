//! Keeps an image loaded, where the loader has `dlopen`.

use core::ffi::{CStr, c_void};
use core::ptr::NonNull;
use std::ffi::{CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::vec::Vec;

use crate::format::Presence;

/// An image that stays loaded while this lives.
pub(crate) struct Held {
    pub(crate) path: PathBuf,
    pub(crate) presences: Vec<*const Presence>,
    /// `None` for the program, which is never unloaded.
    pub(super) library: Option<(CString, NonNull<c_void>)>,
}

/// Adds a reference to a library that is loaded already, once any thread that is loading it has finished.
fn reopen(name: &CStr, flags: libc::c_int) -> Option<NonNull<c_void>> {
    // SAFETY: with `RTLD_NOLOAD` no code is loaded or run.
    NonNull::new(unsafe {
        libc::dlopen(
            name.as_ptr(),
            libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_LOCAL | flags,
        )
    })
}

fn close(handle: NonNull<c_void>) {
    // SAFETY: it gives back one reference that `reopen` added.
    unsafe { libc::dlclose(handle.as_ptr()) };
}

impl Held {
    pub(super) fn program() -> Self {
        Self {
            path: std::env::current_exe().unwrap_or_default(),
            presences: Vec::new(),
            library: None,
        }
    }

    /// `None` if the library has been unloaded meanwhile.
    pub(super) fn library(name: &CStr) -> Option<Self> {
        Some(Self {
            path: OsStr::from_bytes(name.to_bytes()).into(),
            presences: Vec::new(),
            library: Some((name.into(), reopen(name, 0)?)),
        })
    }

    /// Keeps the image loaded for good.
    ///
    /// The new reference is never given back, because dyld ignores `RTLD_NODELETE` beside `RTLD_NOLOAD`.
    pub(crate) fn pin(&self) -> bool {
        self.library.as_ref().is_none_or(|(name, handle)| {
            let again = reopen(name, libc::RTLD_NODELETE);
            if let Some(other) = again.filter(|again| again != handle) {
                close(other);
            }
            again == Some(*handle)
        })
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if let Some((_, handle)) = self.library {
            close(handle);
        }
    }
}
