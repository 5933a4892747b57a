//! Where statics and closures were written, according to DWARF.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Bound;
use std::sync::Arc;

use gimli::{
    AttributeValue, DebugAbbrev, Dwarf, EndianSlice, Reader as _, RunTimeEndian, Unit, UnitOffset,
};
use object::{Object, ObjectSection};

use crate::budget::Budget;
use crate::limits::Limit;

type Reader<'a> = EndianSlice<'a, RunTimeEndian>;

/// Anything that ends the reading early. Lines are a convenience, so nobody is told.
type Stop = Box<dyn std::error::Error>;

/// A file and a line in it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line(Arc<str>, u64);

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.0, self.1)
    }
}

/// What a file's debug information says.
#[derive(Default)]
pub struct Lines {
    statics: HashMap<u64, Line>,
    static_lines: BTreeSet<Line>,
    /// The name of the closure that the function at each address is, or calls for a function pointer.
    closure_names: HashMap<u64, Arc<str>>,
    /// rustc gives one name to the closures of all `submit!`s in a module.
    closures: HashMap<Arc<str>, BTreeSet<Line>>,
    /// The bit that a pointer to Arm's Thumb code has, and the code's address lacks.
    thumb_bit: u64,
}

impl Lines {
    pub fn read(bytes: &[u8]) -> Self {
        let mut lines = Self::default();
        let _ = lines.add_file(bytes);
        lines.static_lines.extend(lines.statics.values().cloned());
        lines
    }

    pub fn of_static(&self, address: u64) -> Option<&Line> {
        self.statics.get(&address)
    }

    /// The line of the closure whose code is at `function`, which the static at `entry` leads to.
    pub fn of_closure(&self, function: u64, entry: u64) -> Option<&Line> {
        let name = self.closure_names.get(&(function & !self.thumb_bit))?;
        let namesakes = self.closures.get(name);
        if !name.contains("::__LINKAGE_ENTRY::") {
            return namesakes.filter(|lines| lines.len() == 1)?.first();
        }
        // It is written within the entry, so before the next static. The optimiser may have left it no line.
        let start = self.of_static(entry)?;
        let next = self
            .static_lines
            .range((Bound::Excluded(start), Bound::Unbounded))
            .next();
        let own = namesakes.and_then(|lines| lines.range(start..).next());
        own.filter(|line| line.0 == start.0 && next.is_none_or(|next| *line < next))
            .or(Some(start))
    }

    fn add_file(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        let file = object::File::parse(bytes)?;
        self.thumb_bit = u64::from(file.architecture() == object::Architecture::Arm);
        let endian = if file.is_little_endian() {
            RunTimeEndian::Little
        } else {
            RunTimeEndian::Big
        };
        let section = |name| {
            file.section_by_name(name)
                .and_then(|section| section.data().ok())
        };
        let dwarf = Dwarf::load(|id| {
            Ok::<_, Stop>(Reader::new(section(id.name()).unwrap_or_default(), endian))
        })?;
        let headers: Vec<_> = dwarf.units().map_while(Result::ok).collect();

        // Each table is cut off at the next and parsed once, so that overlapping ones cannot multiply the work.
        let all = section(".debug_abbrev").unwrap_or_default();
        let mut by_table = BTreeMap::<_, Vec<_>>::new();
        for header in headers {
            by_table
                .entry(header.debug_abbrev_offset().0)
                .or_default()
                .push(header);
        }
        let mut budget = Budget::new(Limit {
            most: 16 * bytes.len() as u64,
            of: "steps",
        });
        while let Some((start, headers)) = by_table.pop_first() {
            let end = by_table.keys().next().map_or(all.len(), |&next| next);
            let table = DebugAbbrev::new(all.get(start..end).ok_or("no abbreviations")?, endian);
            let table = Arc::new(table.abbreviations(gimli::DebugAbbrevOffset(0))?);
            for header in headers {
                let root = header.entries_raw(&table, None)?.read_abbreviation()?;
                budget.spend(root.map_or(0, |root| root.attributes().len() as u64))?;
                let unit = Unit::new_with_abbreviations(&dwarf, header, table.clone())?;
                let files = unit
                    .line_program
                    .as_ref()
                    .map(|program| program.header().header_length());
                let names = [unit.name, unit.comp_dir].map(|name| name.map(|name| name.len()));
                budget.spend(names.into_iter().chain([files]).flatten().sum::<usize>() as u64)?;
                // The standard library is most of a small program, and registers nothing.
                if !unit
                    .comp_dir
                    .is_some_and(|folder| folder.starts_with(b"/rustc/"))
                {
                    let mut reader = UnitReader {
                        dwarf: &dwarf,
                        unit: &unit,
                        files: HashMap::new(),
                        budget: &mut budget,
                    };
                    reader.add_to(self)?;
                }
            }
        }
        Ok(())
    }
}

/// The attributes that matter here.
#[derive(Default)]
struct Attributes<'a> {
    name: Option<AttributeValue<Reader<'a>>>,
    file: Option<u64>,
    line: Option<u64>,
    address: Option<u64>,
    /// The entry that has the name, for a function that is also inlined somewhere.
    origin: Option<UnitOffset>,
}

struct UnitReader<'u, 'a> {
    dwarf: &'u Dwarf<Reader<'a>>,
    unit: &'u Unit<Reader<'a>>,
    files: HashMap<u64, Arc<str>>,
    budget: &'u mut Budget,
}

impl<'a> UnitReader<'_, 'a> {
    fn add_to(&mut self, lines: &mut Lines) -> Result<(), Stop> {
        let mut entries = self.unit.entries_raw(None)?;
        let mut namespaces = Vec::<(isize, &[u8])>::new();
        let (mut closures, mut instances) = (HashMap::new(), Vec::new());
        while !entries.is_empty() {
            let (offset, depth) = (entries.next_offset(), entries.next_depth());
            let Some(abbreviation) = entries.read_abbreviation()? else {
                continue;
            };
            let (tag, specifications) = (abbreviation.tag(), abbreviation.attributes());
            self.budget.spend(specifications.len() as u64)?;
            while namespaces.pop_if(|(outer, _)| *outer >= depth).is_some() {}
            // rustc puts every static and closure directly in a namespace; C's lie directly in the unit.
            let is_item = depth == namespaces.last().map_or(0, |(outer, _)| *outer) + 1;
            if !is_item
                || !matches!(
                    tag,
                    gimli::DW_TAG_namespace | gimli::DW_TAG_variable | gimli::DW_TAG_subprogram
                )
            {
                entries.skip_attributes(specifications)?;
                continue;
            }
            let mut attributes = Attributes::default();
            for &specification in specifications {
                self.note(entries.read_attribute(specification)?, &mut attributes)?;
            }
            if tag == gimli::DW_TAG_variable {
                if let Some(address) = attributes.address {
                    lines
                        .statics
                        .extend(self.line(&attributes)?.map(|line| (address, line)));
                }
                continue;
            }
            let name = attributes
                .name
                .map_or(Ok(&[][..]), |name| self.text(name))?;
            if tag == gimli::DW_TAG_namespace {
                namespaces.push((depth, name));
                continue;
            }
            if name.starts_with(b"{closure#") {
                let path: Vec<_> = namespaces
                    .iter()
                    .map(|(_, name)| *name)
                    .chain([name])
                    .collect();
                self.budget
                    .spend(path.iter().map(|part| part.len() as u64 + 1).sum())?;
                let name = closure_name(&path.join(&b"::"[..]));
                lines
                    .closures
                    .entry(name.clone())
                    .or_default()
                    .extend(self.line(&attributes)?);
                closures.insert(offset, name);
            } else if let Some(arguments) = name.strip_prefix(b"call_once<") {
                closures.insert(offset, closure_name(arguments));
            }
            instances.extend(
                attributes
                    .address
                    .map(|address| (address, attributes.origin.unwrap_or(offset))),
            );
        }
        let named = instances
            .iter()
            .filter_map(|(address, entry)| Some((*address, closures.get(entry)?.clone())));
        lines.closure_names.extend(named);
        Ok(())
    }

    fn note(
        &self,
        attribute: gimli::Attribute<Reader<'a>>,
        into: &mut Attributes<'a>,
    ) -> gimli::Result<()> {
        match (attribute.name(), attribute.value()) {
            (gimli::DW_AT_name, name) => into.name = Some(name),
            (gimli::DW_AT_decl_file, AttributeValue::FileIndex(file)) => into.file = Some(file),
            (gimli::DW_AT_decl_line, line) => into.line = line.udata_value(),
            (gimli::DW_AT_abstract_origin, AttributeValue::UnitRef(origin)) => {
                into.origin = Some(origin)
            }
            (gimli::DW_AT_low_pc, address) => {
                into.address = self.dwarf.attr_address(self.unit, address)?
            }
            (gimli::DW_AT_location, AttributeValue::Exprloc(expression)) => {
                into.address = match expression.operations(self.unit.encoding()).next() {
                    Ok(Some(gimli::Operation::Address { address })) => Some(address),
                    Ok(Some(gimli::Operation::AddressIndex { index })) => {
                        Some(self.dwarf.address(self.unit, index)?)
                    }
                    _ => None,
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn text(&mut self, value: AttributeValue<Reader<'a>>) -> Result<&'a [u8], Stop> {
        let text = self.dwarf.attr_string(self.unit, value)?.slice();
        self.budget.spend(text.len() as u64)?;
        Ok(text)
    }

    /// A file in the compiler's working folder keeps its relative name, as in `file!()`.
    fn line(&mut self, attributes: &Attributes) -> Result<Option<Line>, Stop> {
        const LONGEST_PATH: usize = 4096;
        let (Some(index), Some(line), Some(program)) =
            (attributes.file, attributes.line, &self.unit.line_program)
        else {
            return Ok(None);
        };
        if !self.files.contains_key(&index) {
            let file = program.header().file(index).ok_or("no such file")?;
            let folder = file
                .directory(program.header())
                .filter(|_| file.directory_index() != 0);
            let parts = folder
                .into_iter()
                .chain([file.path_name()])
                .map(|part| self.text(part));
            let mut path = parts.collect::<Result<Vec<_>, _>>()?.join(&b'/');
            path.truncate(LONGEST_PATH);
            self.files
                .insert(index, String::from_utf8_lossy(&path).into());
        }
        Ok(Some(Line(self.files[&index].clone(), line)))
    }
}

/// One name for the function `path::{closure#0}<T>` and its type `path::{closure_env#0}<T>`.
fn closure_name(text: &[u8]) -> Arc<str> {
    let text = String::from_utf8_lossy(text);
    let path = text.split(['<', ',']).next().unwrap_or_default();
    path.replace("{closure_env#", "{closure#").into()
}
