//! Mach-O's chained fixups, and the older rebase and bind opcodes.

use object::read::macho::{DyldChainedFixups, Fixup, MachHeader, MachOFile};
use object::{Object, ObjectSegment, macho};

use super::fixups::Fixups;
use crate::{Error, Result, limits};

/// A segment of the file. A fixup names its place by a segment's index and an offset.
struct Segment<'data> {
    address: u64,
    data: &'data [u8],
}

pub fn read<Mach: MachHeader>(file: &MachOFile<Mach>, fixups: &mut Fixups) -> Result<()> {
    let segments = file.segments().map(|segment| {
        Ok(Segment {
            address: segment.address(),
            data: segment.data()?,
        })
    });
    let segments = segments.collect::<Result<Vec<_>>>()?;
    // Only the first load command with fixups is read, as a loader heeds only one. Reading them all
    // would let a damaged file multiply the work by repeating the command.
    for command in file.macho_load_commands()? {
        let command = command?;
        if let Some(chained) = command.dyld_chained_fixups()? {
            fixups.image_can_move();
            return read_chains(
                file,
                chained.chained_fixups(file.endian(), file.data())?,
                &segments,
                fixups,
            );
        }
        if let Some(info) = command.dyld_info()? {
            return read_opcodes(file, info, &segments, fixups);
        }
    }
    Ok(())
}

fn segment<'a, 'data>(segments: &'a [Segment<'data>], index: u32) -> Result<&'a Segment<'data>> {
    segments
        .get(index as usize)
        .ok_or_else(|| Error::damaged("a fixup is in no segment"))
}

/// Each pointer is packed with the distance to the next, so all of them must be rewritten.
fn read_chains<Mach: MachHeader>(
    file: &MachOFile<Mach>,
    chains: DyldChainedFixups<Mach::Endian>,
    segments: &[Segment],
    fixups: &mut Fixups,
) -> Result<()> {
    let endian = file.endian();
    let header = file
        .segments()
        .find(|segment| matches!(segment.file_range(), (0, 1..)));
    let base = header.map_or(0, |segment| segment.address());
    let mut imports = Vec::new();
    let mut name_bytes = 0;
    for import in chains.imports(endian)? {
        let import = import?;
        name_bytes = limits::NAMES.admit((name_bytes + import.name.len()) as u64)?;
        limits::IMPORTS.admit(imports.len() as u64)?;
        imports.push(import);
    }
    for starts in chains.segments(endian)? {
        let starts = starts?;
        let Segment { address, data } = segment(segments, starts.index())?;
        for fixup in starts.fixups(endian, base, data) {
            let (offset, fixup) = fixup?;
            let place = address.wrapping_add(offset);
            match fixup {
                Fixup::Rebase(rebase) => {
                    fixups.point(place, base.wrapping_add(rebase.target_offset))?
                }
                Fixup::Bind(bind) => {
                    let import = imports.get(bind.ordinal as usize);
                    let import = import.ok_or_else(|| Error::damaged("a fixup names no import"))?;
                    fixups.import(
                        place,
                        import.name,
                        import.addend.wrapping_add(bind.addend.into()),
                    )?;
                }
                Fixup::KernelCacheRebase(_) | Fixup::SegmentedRebase(_) => {
                    return Err(Error::Unsupported(
                        "kernel caches and segmented fixups cannot be read".to_owned(),
                    ));
                }
            }
        }
    }
    Ok(())
}

/// A rebased pointer is already right for the link-time address.
fn read_opcodes<Mach: MachHeader>(
    file: &MachOFile<Mach>,
    info: &macho::DyldInfoCommand<Mach::Endian>,
    segments: &[Segment],
    fixups: &mut Fixups,
) -> Result<()> {
    let (endian, data, word) = (file.endian(), file.data(), Mach::pointer_size());
    let place = |index: u8, offset| {
        segment(segments, index.into()).map(|segment| segment.address.wrapping_add(offset))
    };
    for rebase in info.rebases(endian, data, word)? {
        let rebase = rebase?;
        fixups.image_can_move();
        fixups.keep(place(rebase.segment_index, rebase.segment_offset)?)?;
    }
    for bind in info.binds(endian, data, word)? {
        let bind = bind?;
        fixups.import(
            place(bind.segment_index, bind.segment_offset)?,
            bind.symbol,
            bind.addend,
        )?;
    }
    Ok(())
}
