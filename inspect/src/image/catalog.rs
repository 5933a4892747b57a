//! Finds the descriptors in an image.

use linkage::format::MAGIC;

use super::Image;
use crate::sets::unloaded::Unloaded;
use crate::{Catalog, Error, Result, Set};

impl Image {
    /// Its sets, and its init and fini functions.
    pub fn catalog(&self) -> Result<Catalog> {
        Ok(self.all_sets()?.into_iter().collect())
    }

    /// The same, with each table as often as it is described.
    pub(crate) fn all_sets(&self) -> Result<Vec<Set>> {
        if self.has_sets_in_flash() && self.note_sections().next().is_none() {
            return Err(stripped("this firmware has sets, but"));
        }
        let notes = Unloaded::parse(self.abi, self.note_sections())?;
        let sets = Set::all_with_notes(self, self.descriptor_candidates(), notes)?;
        if sets.is_empty() && self.sections.is_empty() {
            return Err(stripped(
                "this file shows no sets, and has no section headers. If it is firmware,",
            ));
        }
        Ok(sets)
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

fn stripped(lead: &str) -> Error {
    Error::Unsupported(format!(
        "{lead} `.linkage.notes`, which describes them, has been stripped; read the file that the linker wrote, \
         or strip with `--keep-section=.linkage.notes`"
    ))
}
