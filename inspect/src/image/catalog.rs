//! Finds the descriptors in an image.

use linkage::format::MAGIC;

use super::Image;
use crate::{Catalog, Result};

impl Image {
    /// Its sets, and its init and fini functions.
    pub fn catalog(&self) -> Result<Catalog> {
        Catalog::read(self, self.descriptor_candidates())
    }

    /// The link-time addresses at which loaded data starts like a descriptor.
    pub fn descriptor_candidates(&self) -> impl Iterator<Item = u64> {
        self.segments
            .stored_once()
            .into_iter()
            .flat_map(|(address, range)| {
                memchr::memmem::find_iter(&self.bytes[range], &MAGIC)
                    .map(move |offset| address + offset as u64)
            })
    }
}
