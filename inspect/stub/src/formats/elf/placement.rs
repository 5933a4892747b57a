//! Infers from a variable's address what a linker would: its alignment, its protection and its other names.

use std::ops::Range;

use object::Endianness;
use object::elf;
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};

use super::tables::Image;
use crate::error::fail;
use crate::interface::aliases;
use crate::{Error, Symbol};

/// Each variable is looked up in every segment, so this bounds the work that a damaged file can cause.
const MOST_SEGMENTS: usize = 1024;

/// Where the symbol at `index` lies.
pub(super) struct Location {
    pub index: usize,
    pub address: u64,
    pub section: usize,
}

struct Segment {
    addresses: Range<u64>,
    is_loaded: bool,
    is_read_only: bool,
    alignment: u64,
}

pub(super) fn infer<Elf: FileHeader<Endian = Endianness>>(
    image: &Image<Elf>,
    mut locations: Vec<Location>,
    symbols: &mut [Symbol],
) -> Result<(), Error> {
    let segments = segments(image)?;
    let holding = |address| {
        segments
            .iter()
            .filter(move |it| it.addresses.contains(&address))
    };

    locations.sort_unstable_by_key(|location| location.address);
    for names in locations.chunk_by(|left, right| left.address == right.address) {
        let address = names[0].address;
        // llvm-ifs's stubs have no segments, and their addresses, all 0, mean nothing.
        let Some(segment) = holding(address).find(|segment| segment.is_loaded) else {
            continue;
        };
        let mut is_copied = false;
        for location in names {
            let symbol = &mut symbols[location.index];
            if symbol.size == Some(0) {
                continue;
            }
            is_copied = true;
            symbol.read_only = holding(address).any(|segment| segment.is_read_only);

            let section = image.sections.get(location.section);
            let most = section.map_or(segment.alignment, |it| it.sh_addralign(image.endian).into());
            let alignment = 1 << (address | most.max(1)).trailing_zeros();
            symbol.align = (alignment > symbol.alignment()).then_some(alignment);
        }
        if is_copied && names.len() > 1 {
            let group: Vec<_> = names.iter().map(|location| location.index).collect();
            aliases::join(symbols, &group);
        }
    }
    Ok(())
}

fn segments<Elf: FileHeader<Endian = Endianness>>(
    image: &Image<Elf>,
) -> Result<Vec<Segment>, Error> {
    if image.segments.len() > MOST_SEGMENTS {
        fail!("this file has more than the limit of {MOST_SEGMENTS} segments");
    }
    let endian = image.endian;
    let segment = |header: &Elf::ProgramHeader| {
        let (is_loaded, is_read_only) = match header.p_type(endian) {
            elf::PT_LOAD => (true, !header.p_flags(endian).contains(elf::PF_W)),
            elf::PT_GNU_RELRO => (false, true),
            _ => return None,
        };
        let start: u64 = header.p_vaddr(endian).into();
        Some(Segment {
            addresses: start..start.saturating_add(header.p_memsz(endian).into()),
            is_loaded,
            is_read_only,
            alignment: header.p_align(endian).into(),
        })
    };
    Ok(image.segments.iter().filter_map(segment).collect())
}
