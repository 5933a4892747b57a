//! Which crates a product could use, which it does, and how to make it use the rest.

use std::collections::hash_map::{Entry, HashMap};
use std::collections::{HashSet, VecDeque};
use std::fs;
use std::path::PathBuf;

use memchr::memmem;

use super::unit::Unit;
use crate::check::{Error, Import, archive};

/// The libraries among a build's units, by the path of their files less the prefix and extension.
pub(super) struct Libraries<'a>(HashMap<PathBuf, &'a Unit>);

impl<'a> Libraries<'a> {
    pub fn among(units: &'a [Unit]) -> Self {
        let libraries = units.iter().filter(|unit| !unit.is_program());
        let keyed = libraries.map(|unit| (unit.output_folder().join(unit.stem()), unit));
        Self(keyed.collect())
    }

    /// The dependencies whose code can end up beside that of `unit`, with the names it knows them by.
    fn used_by(&self, unit: &'a Unit) -> Result<Vec<(&'a str, &'a Unit)>, Error> {
        let mut used = Vec::new();
        for dependency in unit.dependencies() {
            let stem = dependency.file.file_stem().unwrap_or_default();
            let stem = stem.to_string_lossy();
            let find = |stem: &str| self.0.get(&dependency.file.with_file_name(stem));
            let library = stem.strip_prefix("lib").and_then(find).or(find(&stem));
            let library = library.ok_or_else(|| Error::UnrecordedBuild(dependency.file.into()))?;
            if !library.has_type("proc-macro") {
                used.push((dependency.name, *library));
            }
        }
        Ok(used)
    }
}

/// Where a crate's code went.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    /// Into the product.
    Linked,
    /// Into a Rust `dylib` that the product loads, which has sets of its own.
    InDylib,
    /// Nowhere, as no crate that rustc loaded names it.
    Unloaded,
}

pub(super) struct Node<'a> {
    pub unit: &'a Unit,
    pub fate: Fate,
    /// Each dependency's name here, and its node.
    edges: Vec<(&'a str, usize)>,
}

/// A product's crate, then all that it depends on, nearest first.
pub(super) struct Graph<'a> {
    pub nodes: Vec<Node<'a>>,
}

impl<'a> Graph<'a> {
    /// `inputs` has the stem of each file that went into the product.
    pub fn new(
        root: &'a Unit,
        inputs: &HashSet<&str>,
        libraries: &Libraries<'a>,
    ) -> Result<Self, Error> {
        let mut units = vec![root];
        let mut indices = HashMap::new();
        let mut nodes = Vec::new();
        while let Some(&unit) = units.get(nodes.len()) {
            let mut edges = Vec::new();
            for (name, library) in libraries.used_by(unit)? {
                let index = *indices.entry(library.rlib()).or_insert_with(|| {
                    units.push(library);
                    units.len() - 1
                });
                edges.push((name, index));
            }
            let is_linked = nodes.is_empty() || inputs.contains(unit.stem().as_str());
            let fate = if is_linked {
                Fate::Linked
            } else {
                Fate::Unloaded
            };
            nodes.push(Node { unit, fate, edges });
        }

        let is_loaded_dylib = |unit: &Unit| unit.has_type("dylib") && names_library(root, unit);
        for dylib in units[1..].iter().filter(|unit| is_loaded_dylib(unit)) {
            let inside = rlibs_linked_by(dylib);
            for node in nodes.iter_mut().filter(|node| node.fate == Fate::Unloaded) {
                let stem = node.unit.stem();
                if stem == dylib.stem() || inside.contains(stem.as_str()) {
                    node.fate = Fate::InDylib;
                }
            }
        }
        Ok(Self { nodes })
    }

    /// The nodes that `index` depends on directly.
    pub fn dependencies(&self, index: usize) -> impl Iterator<Item = usize> {
        self.nodes[index]
            .edges
            .iter()
            .map(|&(_, dependency)| dependency)
    }

    /// The lines that would make rustc load the crate `wanted`.
    pub fn imports_for(&self, wanted: usize) -> Result<Vec<Import>, Error> {
        let mut imports = Vec::new();
        let path = self.path_to(wanted);
        let mut rest = &path[..];
        while let [(from, name, to), further @ ..] = rest {
            let unit = self.nodes[*from].unit;
            imports.push(Import {
                line: import_line(name, unit),
                crate_name: unit.crate_name().to_owned(),
                file: unit.source(),
            });
            rest = further;
            if !further.is_empty() {
                // A crate's metadata names the file of every crate that loading it loads.
                let rlib = self.nodes[*to].unit.rlib();
                let bytes = fs::read(&rlib).map_err(Error::io(&rlib))?;
                let metadata = archive::metadata(&bytes).unwrap_or(&bytes);
                let loaded = further.iter().rposition(|&(_, _, next)| {
                    let suffix = self.nodes[next].unit.file_suffix();
                    !suffix.is_empty() && memmem::find(metadata, suffix.as_bytes()).is_some()
                });
                rest = &further[loaded.map_or(0, |last| last + 1)..];
            }
        }
        Ok(imports)
    }

    /// The shortest chain of `(dependent, name, dependency)` from a loaded crate to `wanted`.
    fn path_to(&self, wanted: usize) -> Vec<(usize, &'a str, usize)> {
        let is_loaded = |index: &usize| self.nodes[*index].fate != Fate::Unloaded;
        let mut queue: VecDeque<_> = (0..self.nodes.len()).filter(is_loaded).collect();
        let mut reached_from = HashMap::new();
        while let Some(from) = queue.pop_front() {
            let edges = self.nodes[from].edges.iter();
            for &(name, to) in edges.filter(|(_, to)| !is_loaded(to)) {
                if let Entry::Vacant(entry) = reached_from.entry(to) {
                    entry.insert((from, name, to));
                    queue.push_back(to);
                }
            }
        }
        let last = reached_from.get(&wanted);
        let steps = std::iter::successors(last, |(from, ..)| reached_from.get(from));
        let mut path: Vec<_> = steps.copied().collect();
        path.reverse();
        path
    }
}

/// The stems of the rlibs on the unit's linker command.
pub(super) fn rlibs_linked_by(unit: &Unit) -> HashSet<&str> {
    let stems = unit.link_words();
    stems
        .filter_map(|word| word.strip_prefix("lib")?.strip_suffix(".rlib"))
        .collect()
}

fn names_library(unit: &Unit, library: &Unit) -> bool {
    let mut stems = unit.link_words().filter_map(|word| word.split('.').next());
    stems.any(|stem| library.owns_stem(stem.strip_prefix("-l").unwrap_or(stem)))
}

fn import_line(name: &str, importer: &Unit) -> String {
    const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
        extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
        ref return static struct trait true try type typeof unsafe unsized use virtual where while yield";
    let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == name);
    let raw = if is_keyword { "r#" } else { "" };
    let verb = if importer.is_edition_2015() {
        "extern crate"
    } else {
        "use"
    };
    format!("{verb} {raw}{name} as _;")
}
