//! Sets, tables and placed items that a linker script put where they cannot work.

mod map;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use linkage::format::Kind;
use object::{BinaryFormat, Object, ObjectSymbol, SymbolKind};
use serde::Serialize;

use super::archive::{is_chosen, is_notes};
use super::objects::Objects;
use super::{Finding, kept};
use crate::budget::Budget;
use crate::{Image, Memory, Result, limits};
use map::{Map, Section};

/// How the sections of `ram` items start.
pub(super) const RAM_SECTIONS: &str = ".data.linkage_ram_";
/// How the sections of `noinit` statics start.
const NOINIT_SECTIONS: &str = ".uninit.linkage_";

/// A section of firmware that lies where its contents cannot work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Misplaced {
    /// Its name in the linked file.
    pub section: String,
    /// The address that the program uses it at.
    pub address: u64,
    /// The paths of the sets, statics and functions that suffer, as far as they are known.
    pub items: Vec<String>,
    /// What is wrong.
    #[serde(flatten)]
    pub problem: Problem,
}

/// What is wrong with a [`Misplaced`] section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "problem", rename_all = "snake_case")]
pub enum Problem {
    /// The image does not hold its contents.
    NotStored,
    /// The image holds them for a copy to RAM, which no start-up code makes.
    NotCopied,
    /// It is stored apart from the rest.
    OutsideImage {
        /// Where.
        stored_at: u64,
        /// The size of a flat image that includes it.
        image_size: u64,
    },
    /// It is written to, and lies in flash.
    WritableInFlash,
    /// It is marked `ram`, and lies in flash.
    RamItemInFlash,
    /// It is marked `noinit`, and is overwritten at each start.
    NoinitOverwritten,
}

impl Problem {
    /// What allowances call it.
    pub fn finding(self) -> Finding {
        match self {
            Self::NotStored | Self::NotCopied => Finding::NotLoaded,
            Self::OutsideImage { .. } => Finding::OutsideImage,
            Self::WritableInFlash | Self::RamItemInFlash | Self::NoinitOverwritten => {
                Finding::WrongMemory
            }
        }
    }
}

/// What something needs of its place.
#[derive(Clone, Copy)]
struct Needs<'a> {
    /// The section that it asked for.
    section: &'a str,
    has_contents: bool,
    is_writable: bool,
}

/// An item whose section was chosen, as its object file has it. Only that shows whether it has a value.
pub(super) struct Placed<'a> {
    symbol: &'a str,
    needs: Needs<'a>,
}

impl<'a> Placed<'a> {
    pub fn all_in(objects: &Objects<'a>) -> Vec<Self> {
        let placed = objects
            .definitions
            .iter()
            .filter_map(|(&address, definition)| {
                let input = objects
                    .input_at(address)
                    .filter(|input| is_chosen(BinaryFormat::Elf, input.name))?;
                let bytes = objects.bytes(
                    &(address
                        ..address
                            .saturating_add(definition.size)
                            .min(input.addresses.end)),
                );
                let has_contents = input.is_code || bytes.iter().any(|&byte| byte != 0);
                let needs = Needs {
                    section: input.name,
                    has_contents,
                    is_writable: input.is_writable,
                };
                Some(Self {
                    symbol: definition.symbol,
                    needs,
                })
            });
        placed.collect()
    }
}

pub(super) fn misplaced(image: &Image, placed: &[Placed]) -> Result<Vec<Misplaced>> {
    let file = object::File::parse(image.bytes())?;
    let Some(map) = Map::read(&file)? else {
        return Ok(Vec::new());
    };
    let mut contents = vec![Vec::new(); map.sections.len()];
    add_sets(image, &map, &mut contents)?;
    add_symbols(image, &file, &map, placed, &mut contents)?;

    let (mut findings, mut searched) = (Vec::new(), Budget::new(limits::FILE));
    let image_size = map.flat_size();
    for (section, contents) in map.sections.iter().zip(contents) {
        let is_mentioned = |address| {
            searched.spend(image.bytes().len() as u64).is_err()
                || holds_both(image, &map, [address, section.addresses.start])
        };
        let whole = match section.stored_at {
            Some(stored_at) if !map.image.contains(&stored_at) => Some(Problem::OutsideImage {
                stored_at,
                image_size,
            }),
            _ => map
                .is_never_copied(section, is_mentioned)
                .then_some(Problem::NotCopied),
        };
        let mut problems =
            BTreeMap::<_, BTreeSet<_>>::from_iter(whole.map(|problem| (problem, BTreeSet::new())));
        for (path, needs) in contents {
            if let Some(problem) = whole.or_else(|| problem_of(needs, section, &map)) {
                problems.entry(problem).or_default().insert(path);
            }
        }
        findings.extend(problems.into_iter().map(|(problem, items)| Misplaced {
            section: section.name.to_owned(),
            address: section.addresses.start,
            items: items.into_iter().collect(),
            problem,
        }));
    }
    Ok(findings)
}

/// The paths and the needs of what each section holds.
type Contents<'a> = [Vec<(String, Needs<'a>)>];

fn add_sets<'a>(image: &Image, map: &Map<'a>, contents: &mut Contents<'a>) -> Result<()> {
    let mut budget = Budget::new(limits::RELOCATIONS);
    for set in image.all_sets()? {
        let Some(first) = set.slots().ok().and_then(|slots| slots.addresses().next()) else {
            continue;
        };
        budget.spend(map.sections.len() as u64)?;
        // A section that is not allocated has addresses from 0, which may be those of flash too.
        let is_there = |section: &Section| {
            section.addresses.contains(&first)
                && (section.is_allocated || section.name.starts_with("linkage_"))
        };
        let Some(index) = map.sections.iter().rposition(is_there) else {
            continue;
        };
        let path = match set.kind {
            Kind::Init => "the init functions".to_owned(),
            Kind::Fini => "the fini functions".to_owned(),
            _ => set.path,
        };
        contents[index].push((
            path,
            Needs {
                section: "",
                has_contents: true,
                is_writable: false,
            },
        ));
    }
    Ok(())
}

fn add_symbols<'a>(
    image: &Image,
    file: &object::File<'a>,
    map: &Map<'a>,
    placed: &[Placed<'a>],
    contents: &mut Contents<'a>,
) -> Result<()> {
    let known: HashMap<_, _> = placed
        .iter()
        .map(|item| (item.symbol, item.needs))
        .collect();
    let tables: HashSet<_> = image
        .notes()?
        .vector_tables
        .into_iter()
        .map(|table| table.path)
        .collect();
    let mut budget = Budget::new(limits::NAMES);
    for symbol in file.symbols().filter(|symbol| symbol.size() > 0) {
        // The first header is null, and has no place in the map.
        let index = symbol
            .section_index()
            .and_then(|index| index.0.checked_sub(1));
        let Some((index, section)) =
            index.and_then(|index| Some((index, map.sections.get(index)?)))
        else {
            continue;
        };
        let name = symbol.name()?;
        budget.spend((name.len() + size_of::<Needs>()) as u64)?;
        let known = known.get(name).copied();
        // A set stands for its entries. Sections for tools, such as defmt's, are not meant to be loaded.
        let is_for_tools =
            !section.is_allocated && (is_notes(section.name) || section.name.starts_with(".defmt"));
        if is_for_tools
            || section.name.starts_with("linkage_")
            || (known.is_none() && !is_chosen(BinaryFormat::Elf, section.name))
        {
            continue;
        }
        let Some(path) = kept::path_of(name) else {
            continue;
        };
        let is_code = symbol.kind() == SymbolKind::Text;
        let needs = known.unwrap_or(Needs {
            section: section.name,
            has_contents: is_code || tables.contains(&path),
            is_writable: section.is_writable && !is_code && section.stored_at.is_some(),
        });
        // Only a script keeps a section out of memory, and does so on purpose.
        if section.is_allocated || is_code || tables.contains(&path) {
            contents[index].push((path, needs));
        }
    }
    Ok(())
}

fn problem_of(needs: Needs, section: &Section, map: &Map) -> Option<Problem> {
    let is_stored = section.stored_at.is_some();
    if needs.section.starts_with(NOINIT_SECTIONS) && (is_stored || section.name == ".bss") {
        Some(Problem::NoinitOverwritten)
    } else if needs.has_contents
        && !is_stored
        && ![".uninit", ".noinit"]
            .iter()
            .any(|name| needs.section.starts_with(name))
    {
        Some(Problem::NotStored)
    } else if !map.is_in_flash(section) || !is_stored {
        None
    } else if needs.section.starts_with(RAM_SECTIONS) {
        Some(Problem::RamItemInFlash)
    } else {
        needs.is_writable.then_some(Problem::WritableInFlash)
    }
}

/// Whether two addresses lie close together in flash, as in a row of a table of things to copy. One alone says
/// little, since a section is stored where the one before it ends.
fn holds_both(image: &Image, map: &Map, addresses: [u64; 2]) -> bool {
    const ROW: usize = 4;
    let size = image.abi().word_size;
    let [one, other] = addresses.map(|address| {
        let mut word = vec![0; size];
        image.abi().store(&mut word, address);
        word
    });
    let stored = map
        .sections
        .iter()
        .filter(|section| section.stored_at == Some(section.addresses.start));
    let mut contents = stored.filter_map(|it| {
        image.read(
            it.addresses.start,
            (it.addresses.end - it.addresses.start) as usize,
        )
    });
    contents.any(|bytes| {
        let words = || bytes.chunks_exact(size);
        let has_other_near = |index: usize| {
            words()
                .skip(index.saturating_sub(ROW - 1))
                .take(2 * ROW - 1)
                .any(|word| word == other)
        };
        words()
            .enumerate()
            .any(|(index, word)| word == one && has_other_near(index))
    })
}
