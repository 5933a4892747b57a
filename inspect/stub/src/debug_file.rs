//! Recognises the debug information that was split off a binary.

use object::read::macho::MachHeader;
use object::{File, Object, ObjectSection, SectionFlags, elf, macho, pe};

/// Why such a file is refused.
pub const REFUSAL: &str = "this file holds only debug information, as a dSYM, a PDB or the output of \
    `objcopy --only-keep-debug` does; name the program or library that it came from";

/// Whether `file` has the headers of a binary's code, but none of that code.
pub fn is_debug_file(file: &File) -> bool {
    match file {
        File::MachO32(file) => {
            return file.macho_header().filetype(file.endian()) == macho::MH_DSYM;
        }
        File::MachO64(file) => {
            return file.macho_header().filetype(file.endian()) == macho::MH_DSYM;
        }
        _ => {}
    }
    let code = file.sections().filter(|section| match section.flags() {
        _ if section.size() == 0 => false,
        SectionFlags::Elf { sh_flags, .. } => sh_flags.contains(elf::SHF_EXECINSTR),
        SectionFlags::Coff { characteristics } => {
            characteristics.contains(pe::IMAGE_SCN_MEM_EXECUTE)
        }
        _ => false,
    });
    code.map(|section| section.file_range().map_or(0, |(_, size)| size))
        .max()
        == Some(0)
}
