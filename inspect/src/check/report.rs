//! What a check found.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Error;
use super::registry::Loss;
use crate::{Image, Kind, Registration};

/// The findings for one binary.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// The binary.
    pub file: PathBuf,
    /// How many entries, init and fini functions and overrides were looked for.
    pub registered: usize,
    /// Those that it lacks, by crate.
    pub missing: Vec<Missing>,
    /// The keys that one of its maps holds more than once.
    pub duplicates: Vec<Duplicate>,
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
    /// Why they were lost.
    pub cause: Cause,
}

/// A crate, or an archive's member that rustc did not make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crate {
    /// Its own name, whatever its dependents call it.
    pub name: String,
    /// Its package as `name@version`. An archive does not say.
    pub package: Option<String>,
}

/// The entries that one set lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// The linker was given the crate, but did not keep all of it.
    NotKept,
}

/// A line that makes rustc load a dependency.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    /// The line, such as `use plugin as _;`.
    pub line: String,
    /// The crate that it belongs in.
    pub crate_name: String,
    /// That crate's root file.
    pub file: PathBuf,
}

/// A key that a map holds more than once. The program panics when it first reads that map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Duplicate {
    /// The map's path.
    pub map: String,
    /// The key.
    pub key: crate::Key<'static>,
    /// The `file:line:column` of each entry.
    pub locations: Vec<String>,
}

impl Report {
    /// Starts a report with the image's duplicates. A static library has no image yet.
    pub(super) fn new(file: &Path, image: Option<&Image>) -> Result<Self, Error> {
        let duplicates = image.map(duplicates).transpose();
        Ok(Self {
            file: file.to_owned(),
            registered: 0,
            missing: Vec::new(),
            duplicates: duplicates.map_err(Error::binary(file))?.unwrap_or_default(),
        })
    }

    /// Whether nothing is wrong.
    pub fn is_clean(&self) -> bool {
        self.missing.is_empty() && self.duplicates.is_empty()
    }
}

fn duplicates(image: &Image) -> crate::Result<Vec<Duplicate>> {
    use crate::Key::{Signed, Text, Unsigned};

    let mut duplicates = Vec::new();
    for map in image
        .catalog()?
        .sets()
        .iter()
        .filter(|set| set.kind == Kind::Map)
    {
        let contents = map.contents(image)?;
        let by_key = contents
            .registrations()
            .chunk_by(|one, other| one.key == other.key);
        duplicates.extend(by_key.filter(|same| same.len() > 1).map(|same| Duplicate {
            map: map.path.clone(),
            key: match &same[0].key {
                Text(text) => Text(text.to_string().into()),
                Signed(number) => Signed(*number),
                Unsigned(number) => Unsigned(*number),
            },
            locations: same.iter().map(Registration::location).collect(),
        }));
    }
    Ok(duplicates)
}

impl Missing {
    pub(super) fn new(crates: Vec<Crate>, mut lost: Vec<Loss>, cause: Cause) -> Self {
        let (mut init, mut fini, mut overrides) = (Vec::new(), Vec::new(), Vec::new());
        let mut counts = BTreeMap::<_, usize>::new();
        lost.sort();
        for loss in lost {
            match loss {
                Loss::Entry { set } => *counts.entry(set).or_default() += 1,
                Loss::Init(path) => init.push(path),
                Loss::Fini(path) => fini.push(path),
                Loss::Override(path) => overrides.push(path),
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
            cause,
        }
    }
}
