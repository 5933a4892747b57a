//! All the descriptors of an image, and finding a set by name.

use std::collections::HashSet;

use linkage::format::Kind;

use super::routines;
use crate::{Error, Memory, Result, Routine, Set};

/// The sets, and the init and fini functions, of one image.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    sets: Vec<Set>,
    routine_tables: Vec<Set>,
}

impl Catalog {
    /// Reads the descriptors among `candidates`: addresses at which [`MAGIC`](linkage::format::MAGIC) occurs.
    pub fn read(memory: &dyn Memory, candidates: impl IntoIterator<Item = u64>) -> Result<Self> {
        Ok(Set::all_at(memory, candidates)?.into_iter().collect())
    }

    /// The sets, ordered by path.
    pub fn sets(&self) -> &[Set] {
        &self.sets
    }

    /// The init functions, in the order in which they run.
    pub fn init(&self, memory: &dyn Memory) -> Result<Vec<Routine>> {
        routines::read(memory, &self.routine_tables, Kind::Init)
    }

    /// The fini functions, in the order in which they run.
    pub fn fini(&self, memory: &dyn Memory) -> Result<Vec<Routine>> {
        routines::read(memory, &self.routine_tables, Kind::Fini)
    }

    /// The set whose path is `name`, or else ends in it.
    ///
    /// Sets that share a path are told apart as `PATH@VERSION`, or by their descriptors as `PATH@0xADDRESS`.
    pub fn find(&self, name: &str) -> Result<&Set> {
        if self.sets.is_empty() {
            return Err(Error::NoSets);
        }
        let (path, qualifier) = name
            .split_once('@')
            .map_or((name, None), |(path, rest)| (path, Some(rest)));
        let is_qualified = |set: &&Set| {
            qualifier.is_none_or(|text| {
                text == set.package_version || text == format!("{:#x}", set.address)
            })
        };
        let tail = format!("::{path}");
        let qualified = self.sets.iter().filter(is_qualified);
        let mut found: Vec<_> = qualified.clone().filter(|set| set.path == path).collect();
        if found.is_empty() {
            found = qualified.filter(|set| set.path.ends_with(&tail)).collect();
        }
        let name = name.to_owned();
        match found[..] {
            [set] => Ok(set),
            [] => {
                let known = unique_names(&self.sets.iter().collect::<Vec<_>>());
                Err(Error::NotFound {
                    what: "set",
                    name,
                    known,
                })
            }
            _ => Err(Error::Ambiguous {
                name,
                candidates: unique_names(&found),
            }),
        }
    }
}

/// The least that `find` needs for each of `sets`, which are sorted.
fn unique_names(sets: &[&Set]) -> Vec<String> {
    let mut names = Vec::new();
    for namesakes in sets.chunk_by(|one, other| one.path == other.path) {
        for twins in namesakes.chunk_by(|one, other| one.package_version == other.package_version) {
            names.extend(
                twins
                    .iter()
                    .map(|set| match (namesakes.len(), twins.len()) {
                        (1, _) => set.path.clone(),
                        (_, 1) => format!("{}@{}", set.path, set.package_version),
                        _ => format!("{}@{:#x}", set.path, set.address),
                    }),
            );
        }
    }
    names
}

impl FromIterator<Set> for Catalog {
    fn from_iter<I: IntoIterator<Item = Set>>(sets: I) -> Self {
        let (mut routine_tables, mut sets): (Vec<_>, Vec<_>) = sets
            .into_iter()
            .partition(|set| matches!(set.kind, Kind::Init | Kind::Fini));
        sets.sort_by(|one, other| {
            (&one.path, &one.package_version).cmp(&(&other.path, &other.package_version))
        });
        // Two copies of `linkage` in one program describe the same section.
        let mut seen = HashSet::new();
        routine_tables.retain(|table| seen.insert((table.kind as usize, table.storage.clone())));
        Self {
            sets,
            routine_tables,
        }
    }
}
