//! Arranges a stub's sections in the file and in memory, and groups them into segments.

use object::Endianness;
use object::elf::{self, ProgramFlags, SectionFlags};
use object::write::elf::{Encoder, ProgramHeader, SectionHeader};

use crate::Error;

/// Nothing maps a stub, so this only has to be a plausible page size.
const PAGE: u64 = 0x1000;

/// One section of a stub.
pub(super) struct Section {
    pub name: String,
    pub header: SectionHeader,
    /// Its bytes. Where there are fewer than its size, the rest are zero.
    pub contents: Vec<u8>,
}

impl Section {
    pub fn new(name: impl Into<String>, header: SectionHeader, contents: Vec<u8>) -> Self {
        let sh_size = header.sh_size.max(contents.len() as u64);
        Self {
            name: name.into(),
            header: SectionHeader { sh_size, ..header },
            contents,
        }
    }

    pub fn size_in_file(&self) -> u64 {
        match self.header.sh_type {
            elf::SHT_NOBITS => 0,
            _ => self.header.sh_size,
        }
    }

    fn has(&self, flag: SectionFlags) -> bool {
        self.header.sh_flags.contains(flag)
    }

    /// The permissions of the segment that loads it, if any does.
    fn permissions(&self) -> Option<ProgramFlags> {
        if !self.has(elf::SHF_ALLOC) {
            None
        } else if self.has(elf::SHF_WRITE) {
            Some(elf::PF_R | elf::PF_W)
        } else if self.has(elf::SHF_EXECINSTR) {
            Some(elf::PF_R | elf::PF_X)
        } else {
            Some(elf::PF_R)
        }
    }

    /// A segment of just this section.
    fn segment(&self, p_type: elf::ProgramType) -> ProgramHeader {
        ProgramHeader {
            p_type,
            p_flags: self.permissions().unwrap_or_default(),
            p_offset: self.header.sh_offset,
            p_vaddr: self.header.sh_addr,
            p_paddr: self.header.sh_addr,
            p_filesz: self.size_in_file(),
            p_memsz: self.header.sh_size,
            p_align: self.header.sh_addralign,
        }
    }
}

/// Where the arranged sections left things.
pub(super) struct Layout {
    pub segments: Vec<ProgramHeader>,
    pub section_headers_offset: u64,
}

/// Sets each section's offset and address. Loaded sections must come first.
pub(super) fn arrange(
    sections: &mut [Section],
    encoder: Encoder<Endianness>,
) -> Result<Layout, Error> {
    let layout = try_arrange(sections, encoder);
    layout.ok_or_else(|| Error::new("the variables do not fit in the target's address space"))
}

fn try_arrange(sections: &mut [Section], encoder: Encoder<Endianness>) -> Option<Layout> {
    let same_segment = |left: &Section, right: &Section| left.permissions() == right.permissions();
    let special_segment = |section: &Section| match section.header.sh_type {
        elf::SHT_DYNAMIC => Some(section.segment(elf::PT_DYNAMIC)),
        _ if section.has(elf::SHF_TLS) => Some(section.segment(elf::PT_TLS)),
        _ => None,
    };
    let runs = sections.chunk_by(same_segment);
    let segment_count = runs.filter(|run| run[0].permissions().is_some()).count()
        + sections.iter().filter_map(special_segment).count();
    // mold takes equal values for aliases, even where one is an offset in thread-local storage.
    let thread_local = sections.iter().find(|section| section.has(elf::SHF_TLS));
    let mut address = thread_local.map_or(0, |section| section.header.sh_size);

    let mut offset =
        encoder.file_header_size() + segment_count as u64 * encoder.program_header_size();
    let mut segments = Vec::new();
    for run in sections.chunk_by_mut(same_segment) {
        let is_loaded = run[0].permissions().is_some();
        // Each segment starts on a new page. ELF requires its address and its offset in the file to be
        // equal modulo the page size.
        address = address.checked_next_multiple_of(PAGE)? | (offset % PAGE);
        let mut segment = ProgramHeader {
            p_offset: offset,
            p_vaddr: address,
            p_paddr: address,
            p_align: PAGE,
            ..run[0].segment(elf::PT_LOAD)
        };
        for section in run {
            let alignment = section.header.sh_addralign.max(1);
            if section.header.sh_type != elf::SHT_NOBITS {
                offset = offset.next_multiple_of(alignment);
            }
            section.header.sh_offset = offset;
            offset += section.size_in_file();
            if is_loaded {
                section.header.sh_addr = address.checked_next_multiple_of(alignment)?;
                address = section.header.sh_addr.checked_add(section.header.sh_size)?;
            }
        }
        if is_loaded {
            segment.p_filesz = offset - segment.p_offset;
            segment.p_memsz = address - segment.p_vaddr;
            segments.push(segment);
        }
    }
    segments.extend(sections.iter().filter_map(special_segment));

    let fits = encoder.is_64() || u32::try_from(address.max(offset)).is_ok();
    fits.then_some(Layout {
        segments,
        section_headers_offset: offset.next_multiple_of(encoder.address_size()),
    })
}
