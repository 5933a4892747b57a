//! Two copies of one set in a file that comes without its cargo project.

use std::collections::BTreeMap;

use cargo_metadata::semver::Version;

use super::report::{Loss, crate_of};
use super::{Cause, Copies, Missing};
use crate::budget::Budget;
use crate::{Image, Result, Set, limits};

/// The entries that other crates added to an older copy of a set. A file does not say which copy its code reads.
pub(super) fn missing(image: &Image) -> Result<Vec<Missing>> {
    let (catalog, mut budget) = (image.catalog()?, Budget::new(limits::ENTRIES));
    let mut lost = BTreeMap::<_, Vec<_>>::new();
    let by_name = catalog
        .sets()
        .chunk_by(|one, other| one.path == other.path && one.package == other.package);
    for namesakes in by_name.filter(|namesakes| namesakes.len() > 1) {
        let mut copies = Vec::new();
        for set in namesakes.iter().filter(|set| set.count().is_ok()) {
            budget.spend(set.count()?)?;
            let (contents, declarer) = (set.contents(image)?, crate_of(&set.path));
            let origins = (0..contents.entries().len()).map(|index| contents.origin(index));
            let crates = origins
                .map(|origin| origin.map_or("?".to_owned(), |origin| crate_of(&origin.path)));
            // In a stripped file, twins of one version may as well be two sets of one crate.
            let is_alike = namesakes
                .iter()
                .all(|other| other.package_version == set.package_version);
            let plugins: Vec<_> = crates
                .filter(|name| *name != declarer && !(is_alike && name == "?"))
                .collect();
            copies.push((
                (
                    Version::parse(&set.package_version).ok(),
                    plugins.is_empty(),
                ),
                set,
                plugins,
            ));
        }
        let Some((best, read, _)) = copies.iter().max_by_key(|(rank, ..)| rank) else {
            continue;
        };
        for (_, set, plugins) in copies.iter().filter(|(rank, ..)| rank < best) {
            let label = |it: &Set| match set.package_version == read.package_version {
                true => format!("{}@{} at {:#x}", it.package, it.package_version, it.address),
                false => format!("{}@{}", it.package, it.package_version),
            };
            for plugin in plugins {
                let entry = Loss::Entry {
                    set: set.path.clone(),
                };
                lost.entry((plugin.clone(), label(set), label(read)))
                    .or_default()
                    .push(entry);
            }
        }
    }
    let findings = lost
        .into_iter()
        .map(|((plugin, registered_in, read), lost)| {
            Missing::of_crate(
                plugin,
                lost,
                Cause::OtherCopy(Copies {
                    registered_in,
                    read,
                    read_by_unit_tests: false,
                }),
            )
        });
    Ok(findings.collect())
}
