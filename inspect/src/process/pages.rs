//! Reads `/proc/PID/mem`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// Divides every system's page size, so that a page here is readable as a whole or not at all.
const PAGE: usize = 4096;

/// Remembers each page, which saves a system call per field, and lets a value be decoded twice alike.
pub(super) struct Pages {
    file: File,
    seen: RefCell<HashMap<u64, Option<Vec<u8>>>>,
}

impl Pages {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            file: File::open(path)?,
            seen: RefCell::default(),
        })
    }

    pub fn read(&self, address: u64, len: usize) -> Option<Vec<u8>> {
        let mut seen = self.seen.borrow_mut();
        let mut bytes = Vec::new();
        while bytes.len() < len {
            let next = address.checked_add(bytes.len() as u64)?;
            let offset = next % PAGE as u64;
            let page = seen
                .entry(next - offset)
                .or_insert_with(|| self.read_afresh(next - offset, PAGE));
            let rest = &page.as_ref()?[offset as usize..];
            bytes.extend_from_slice(&rest[..rest.len().min(len - bytes.len())]);
        }
        Some(bytes)
    }

    /// Reads from the process itself, neither using nor filling the cache of pages.
    pub fn read_afresh(&self, address: u64, len: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; len];
        (&self.file).seek(SeekFrom::Start(address)).ok()?;
        (&self.file).read_exact(&mut bytes).ok()?;
        Some(bytes)
    }

    /// An unmapped address is an error, but once the address space is gone every read is empty.
    pub fn is_gone(&self) -> bool {
        let read = (&self.file)
            .rewind()
            .and_then(|()| (&self.file).read(&mut [0]));
        matches!(read, Ok(0))
    }
}
