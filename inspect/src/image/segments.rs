//! Maps addresses to places in the file.

use std::ops::Range;

use object::{Object, ObjectSegment};

use crate::{Error, Result};

/// The loaded parts of an image, by rising address.
pub struct Segments(Vec<Segment>);

struct Segment {
    addresses: Range<u64>,
    /// Where the file has its first bytes. The rest are zero.
    stored: Range<usize>,
}

/// `size` bytes at `offset`, which a file of `file_size` bytes must hold.
pub fn file_range(offset: u64, size: u64, file_size: usize) -> Result<Range<usize>> {
    match offset.checked_add(size) {
        _ if size == 0 => Ok(0..0),
        Some(end) if end <= file_size as u64 => Ok(offset as usize..end as usize),
        _ => Err(Error::Truncated { size: file_size }),
    }
}

impl Segments {
    pub fn read(file: &object::File, file_size: usize) -> Result<Self> {
        let mut segments = Vec::new();
        for segment in file.segments() {
            let (offset, size) = segment.file_range();
            let stored = file_range(offset, size.min(segment.size()), file_size)?;
            let end = segment.address().checked_add(segment.size());
            let end = end.ok_or_else(|| Error::damaged("a segment passes the end of memory"))?;
            // Mach-O reserves the lowest addresses with a segment that nothing may read.
            if segment.size() > 0 && segment.name() != Ok(Some("__PAGEZERO")) {
                segments.push(Segment {
                    addresses: segment.address()..end,
                    stored,
                });
            }
        }
        segments.sort_by_key(|segment| segment.addresses.start);
        Ok(Self(segments))
    }

    /// The part of the `len` bytes at `address` that the file holds, if one segment has them all.
    #[inline]
    pub fn stored_part(&self, address: u64, len: usize) -> Option<Range<usize>> {
        let after = self
            .0
            .partition_point(|segment| segment.addresses.start <= address);
        let Segment { addresses, stored } = self.0[..after].last()?;
        if len as u64 > addresses.end.checked_sub(address)? {
            return None;
        }
        let start = stored.start + (address - addresses.start).min(stored.len() as u64) as usize;
        Some(start..start + len.min(stored.end - start))
    }

    /// Each loaded byte of the file once, in runs that come with their addresses.
    pub fn stored_once(&self) -> Vec<(u64, Range<usize>)> {
        let mut runs: Vec<_> = self
            .0
            .iter()
            .map(|each| (each.addresses.start, each.stored.clone()))
            .collect();
        runs.sort_by_key(|(_, stored)| stored.start);
        let mut covered = 0;
        for (address, stored) in &mut runs {
            let start = covered.clamp(stored.start, stored.end);
            *address += (start - stored.start) as u64;
            stored.start = start;
            covered = covered.max(stored.end);
        }
        runs
    }

    /// The start of `len` unused addresses below `ceiling`, well clear of anything that a program might point at.
    pub fn free_addresses(&self, len: u64, ceiling: u64) -> Option<u64> {
        let mut top = ceiling;
        for Segment { addresses, .. } in self.0.iter().rev() {
            if top.saturating_sub(addresses.end) >= 4 * len {
                break;
            }
            top = top.min(addresses.start);
        }
        top.checked_sub(2 * len)
    }
}
