//! What a check found.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::{Finding, Misplaced};

/// The findings for one binary.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The binary.
    pub file: PathBuf,
    /// The name of the cargo target that it is, or else of the file without its extension.
    pub target: String,
    /// The `Cargo.toml` of its package, if cargo built it for this check.
    pub manifest: Option<PathBuf>,
    /// How many entries, init and fini functions, overrides and `used` items were looked for.
    pub registered: usize,
    /// Those that do not reach it, by crate.
    pub missing: Vec<Missing>,
    /// The keys that one of its maps holds more than once.
    pub duplicates: Vec<Duplicate>,
    /// The weak defaults and vectors that it has several overrides of.
    pub conflicts: Vec<Conflict>,
    /// In firmware, the sections that lie where they cannot work.
    pub misplaced: Vec<Misplaced>,
    /// How many findings [allowances](super::Allowances) took out.
    pub allowed: usize,
}

/// What one crate registered in vain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Missing {
    /// The crate. There are several if a stripped file holds only some of their entries, and those look alike.
    pub crates: Vec<Crate>,
    /// Its entries, by set.
    pub entries: Vec<Entries>,
    /// The paths of its init functions.
    pub init: Vec<String>,
    /// The paths of its fini functions.
    pub fini: Vec<String>,
    /// The paths of its overrides and interrupt handlers.
    pub overrides: Vec<String>,
    /// The paths of its statics and functions that are marked `used`.
    pub used: Vec<String>,
    /// Why they were lost.
    pub cause: Cause,
}

/// A crate, or an archive's member that rustc did not make.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Crate {
    /// Its own name, whatever its dependents call it.
    pub name: String,
    /// Its package as `name@version`. An archive does not say.
    pub package: Option<String>,
}

/// The entries that one set lacks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Entries {
    /// The set's path.
    pub set: String,
    /// How many.
    pub count: usize,
}

/// Why registrations were lost, with the remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// No code names the crate, so rustc never loaded it. These lines, together, make it do so.
    NeverNamed(Vec<Import>),
    /// The linker left members of a static library out.
    LeftInArchive {
        /// The options to give in place of the library.
        link_with: String,
    },
    /// The same, in a program with several Rust static libraries. Each holds the standard library, so they
    /// cannot be linked whole.
    LeftInOneOfSeveralArchives {
        /// The options to add, unless an object file has no symbol to ask for it by.
        link_with: Option<String>,
    },
    /// The linker was given the crate, but did not keep all of it.
    NotKept,
    /// The crate registers with one copy of a package, and the binary reads another.
    OtherCopy(Copies),
    /// What the crate registers with is in another image, a Rust `dylib`.
    AcrossDylib,
}

impl Cause {
    /// What allowances call it.
    pub fn finding(&self) -> Finding {
        match self {
            Self::NeverNamed(_) => Finding::NeverNamed,
            Self::LeftInArchive { .. } | Self::LeftInOneOfSeveralArchives { .. } => {
                Finding::LeftInArchive
            }
            Self::NotKept => Finding::NotKept,
            Self::OtherCopy(_) => Finding::OtherCopy,
            Self::AcrossDylib => Finding::AcrossDylib,
        }
    }
}

/// Two copies of one package in a binary, each as `name@version` and whatever else tells them apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Copies {
    /// The one that has the registrations.
    pub registered_in: String,
    /// The one that the binary reads.
    pub read: String,
    /// Whether that is the crate whose unit tests the binary runs.
    pub read_by_unit_tests: bool,
}

/// A weak default or a vector with several overrides, of which the linker silently took one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Conflict {
    /// Its path.
    pub item: String,
    /// The paths of the overrides.
    pub overrides: Vec<String>,
}

/// One registration that a binary lacks.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Loss {
    Entry { set: String },
    Init(String),
    Fini(String),
    Override(String),
    Used(String),
}

/// A line that makes rustc load a dependency.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Import {
    /// The line, such as `use plugin as _;`.
    pub line: String,
    /// The crate that it belongs in.
    #[serde(rename = "crate")]
    pub crate_name: String,
    /// That crate's root file.
    pub file: PathBuf,
}

/// A key that a map holds more than once. The program panics when it first reads that map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Duplicate {
    /// The map's path.
    pub map: String,
    /// The key.
    pub key: crate::Key<'static>,
    /// The `file:line:column` of each entry.
    #[serde(rename = "sources")]
    pub locations: Vec<String>,
}

impl Report {
    /// Whether nothing is wrong.
    pub fn is_clean(&self) -> bool {
        self.missing.is_empty()
            && self.duplicates.is_empty()
            && self.conflicts.is_empty()
            && self.misplaced.is_empty()
    }
}

/// The crate that an item's path starts with.
pub(super) fn crate_of(path: &str) -> String {
    path.split("::").next().unwrap_or_default().to_owned()
}

impl Missing {
    /// For a crate that is known only by its name.
    pub(super) fn of_crate(name: String, lost: Vec<Loss>, cause: Cause) -> Self {
        Self::new(
            vec![Crate {
                name,
                package: None,
            }],
            lost,
            cause,
        )
    }

    pub(super) fn new(crates: Vec<Crate>, mut lost: Vec<Loss>, cause: Cause) -> Self {
        let [mut init, mut fini, mut overrides, mut used] = [const { Vec::new() }; 4];
        let mut counts = BTreeMap::<_, usize>::new();
        lost.sort();
        for loss in lost {
            match loss {
                Loss::Entry { set } => *counts.entry(set).or_default() += 1,
                Loss::Init(path) => init.push(path),
                Loss::Fini(path) => fini.push(path),
                Loss::Override(path) => overrides.push(path),
                Loss::Used(path) => used.push(path),
            }
        }
        let entries = counts
            .into_iter()
            .map(|(set, count)| Entries { set, count });
        Self {
            crates,
            entries: entries.collect(),
            init,
            fini,
            overrides,
            used,
            cause,
        }
    }
}
