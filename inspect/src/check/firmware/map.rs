//! Where firmware's sections are stored, and where they are used.

use std::collections::HashSet;
use std::ops::Range;

use object::read::elf::{ElfFile, FileHeader, ProgramHeader, SectionHeader};
use object::{Object, ObjectSection, ObjectSymbol, SymbolSection, elf};

use crate::Result;

/// Flash and RAM lie further apart than this, and the parts of one flash chip do not.
const WIDEST_GAP: u64 = 16 << 20;
/// More than a linker leaves between the code and the data of a program that runs where it is loaded.
const WIDEST_ALIGNMENT: u64 = 128 << 10;

/// What runtimes call the start and the end of the data that they copy, and the place that they copy it from.
const COPY_SYMBOLS: [[&str; 3]; 4] = [
    ["__sdata", "__edata", "__sidata"],
    ["_sdata", "_edata", "_sidata"],
    ["__data_start__", "__data_end__", "__etext"],
    ["__data_start", "__data_end", "__data_source"],
];

/// A section of a linked file.
pub struct Section<'a> {
    pub name: &'a str,
    pub addresses: Range<u64>,
    /// Where the flat image has it, if it does.
    pub stored_at: Option<u64>,
    pub is_allocated: bool,
    pub is_writable: bool,
}

/// The memory map that the sections imply.
pub struct Map<'a> {
    /// In the order of their headers.
    pub sections: Vec<Section<'a>>,
    /// The run of stored sections that has the entry point.
    pub image: Range<u64>,
    /// Whether the image stays in flash, and is not loaded into RAM as a whole.
    pub runs_from_flash: bool,
    /// What start-up code copies to RAM anyway. `None` if the file is stripped.
    copied: Option<Range<u64>>,
    /// Where that is stored.
    copied_from: Option<u64>,
    /// The values of the script's other symbols.
    constants: HashSet<u64>,
}

impl<'a> Map<'a> {
    /// `None` unless the file is firmware.
    pub fn read(file: &object::File<'a>) -> Result<Option<Self>> {
        let is_hosted = [".dynamic", ".note.linkage", ".note.ABI-tag"]
            .iter()
            .any(|name| file.section_by_name(name).is_some());
        let sections = match file {
            object::File::Elf32(file) if !is_hosted => sections(file)?,
            object::File::Elf64(file) if !is_hosted => sections(file)?,
            _ => return Ok(None),
        };
        let has_entry = |section: &&Section| {
            section.addresses.contains(&file.entry()) && section.stored_at.is_some()
        };
        let named = |name| sections.iter().find(|section| section.name == name);
        let Some(code) = sections.iter().find(has_entry).or(named(".text")) else {
            return Ok(None);
        };
        let data = named(".data").or(named(".bss"));
        let runs_from_flash = data.is_some_and(|data| match data.stored_at {
            Some(stored_at) => stored_at != data.addresses.start,
            None => {
                let end = named(".rodata")
                    .map_or(0, |it| it.addresses.end)
                    .max(code.addresses.end);
                data.addresses.start.abs_diff(end) > WIDEST_ALIGNMENT
            }
        });
        let ram = data
            .filter(|_| runs_from_flash)
            .map(|data| data.addresses.start);
        let image = run_around(code.stored_at.unwrap_or_default(), ram, &sections);

        let value = |name| file.symbol_by_name(name).map(|symbol| symbol.address());
        let known = COPY_SYMBOLS
            .iter()
            .find_map(|[start, end, source]| Some((value(start)?..value(end)?, *source)));
        let own = named(".data")
            .map(|data| (data.addresses.clone(), data.stored_at))
            .unwrap_or_default();
        let (copied, source) = known.unzip();
        let constants = file
            .symbols()
            .filter(|it| it.section() == SymbolSection::Absolute && it.name().ok() != source);
        Ok(Some(Self {
            image,
            runs_from_flash,
            copied: file.symbol_table().map(|_| copied.unwrap_or(own.0)),
            copied_from: source.and_then(value).or(own.1),
            constants: constants.map(|symbol| symbol.address()).collect(),
            sections,
        }))
    }

    pub fn is_in_flash(&self, section: &Section) -> bool {
        self.runs_from_flash && self.image.contains(&section.addresses.start)
    }

    /// The size of the flat image, with all that is stored anywhere.
    pub fn flat_size(&self) -> u64 {
        let stored = || self.sections.iter().filter_map(Section::stored);
        let end = stored().map(|range| range.end).max().unwrap_or_default();
        end - stored().map(|range| range.start).min().unwrap_or(end)
    }

    /// Whether the section is stored apart from where it is used, and nothing knows where to copy it from.
    /// `is_mentioned` says whether the firmware holds an address, as a table of things to copy does.
    pub fn is_never_copied(
        &self,
        section: &Section,
        is_mentioned: impl FnOnce(u64) -> bool,
    ) -> bool {
        let (Some(copied), Some(source)) = (&self.copied, section.stored_at) else {
            return false;
        };
        source != section.addresses.start
            && self.runs_from_flash
            && !(copied.start <= section.addresses.start && section.addresses.end <= copied.end)
            && !self.constants.contains(&source)
            && (self.copied_from == Some(source) || !is_mentioned(source))
    }
}

impl Section<'_> {
    fn stored(&self) -> Option<Range<u64>> {
        self.stored_at
            .map(|start| start..start.saturating_add(self.addresses.end - self.addresses.start))
    }
}

fn sections<'a, Elf: FileHeader>(file: &ElfFile<'a, Elf>) -> Result<Vec<Section<'a>>> {
    // Firmware has a few, and each section is compared with each.
    const MOST_SEGMENTS: usize = 1024;
    let endian = file.endian();
    let segments = file.elf_program_headers().iter().take(MOST_SEGMENTS);
    let segments = segments.filter(|segment| segment.p_type(endian) == elf::PT_LOAD);
    let read = |section: object::read::elf::ElfSection<'a, '_, Elf>| {
        let flags = section.elf_section_header().sh_flags(endian);
        let is_allocated = flags.contains(elf::SHF_ALLOC);
        let contents = section
            .file_range()
            .filter(|&(_, size)| is_allocated && size > 0);
        let stored_at = contents.and_then(|(offset, _)| {
            segments.clone().find_map(|segment| {
                let (start, size) = segment.file_range(endian);
                let within = offset.checked_sub(start).filter(|&within| within < size)?;
                Some(within.wrapping_add(segment.p_paddr(endian).into()))
            })
        });
        Ok(Section {
            name: section.name()?,
            addresses: section.address()..section.address().saturating_add(section.size()),
            stored_at,
            is_allocated,
            is_writable: flags.contains(elf::SHF_WRITE),
        })
    };
    file.sections().map(read).collect()
}

/// The stored sections that lie together with `address`, on its side of the start of `ram`.
fn run_around(address: u64, ram: Option<u64>, sections: &[Section]) -> Range<u64> {
    let mut stored: Vec<_> = sections.iter().filter_map(Section::stored).collect();
    stored.sort_by_key(|range| range.start);
    let runs = stored.chunk_by(|one, next| {
        next.start.saturating_sub(one.end) <= WIDEST_GAP
            && ram.is_none_or(|ram| (one.start < ram) == (next.start < ram))
    });
    let mut runs =
        runs.map(|run| run[0].start..run.iter().map(|range| range.end).max().unwrap_or_default());
    runs.find(|run| run.contains(&address)).unwrap_or_default()
}
