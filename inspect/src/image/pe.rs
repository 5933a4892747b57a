//! PE's base relocations. The file's pointers are already right for its preferred address.

use object::read::pe::{ImageNtHeaders, PeFile};
use object::{Object, pe};

use super::fixups::Fixups;
use crate::Result;

pub fn read<Pe: ImageNtHeaders>(file: &PeFile<Pe>, fixups: &mut Fixups) -> Result<()> {
    let Some(blocks) = file
        .data_directories()
        .relocation_blocks(file.data(), &file.section_table())?
    else {
        return Ok(());
    };
    fixups.image_can_move();
    let pointer = if file.is_64() {
        pe::IMAGE_REL_BASED_DIR64
    } else {
        pe::IMAGE_REL_BASED_HIGHLOW
    };
    for block in blocks {
        for relocation in block?.filter(|relocation| relocation.typ == pointer) {
            fixups.keep(
                file.relative_address_base()
                    .wrapping_add(relocation.virtual_address.into()),
            )?;
        }
    }
    Ok(())
}
