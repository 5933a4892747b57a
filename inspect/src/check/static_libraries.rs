//! Checks a file that is already linked, against the static libraries that went into it.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::archive::Archive;
use super::firmware::Placed;
use super::registry::Registry;
use super::{Cause, Crate, Error, Missing, Report, older_copies};
use crate::{Format, Image};

/// Checks `image`, which was read from `file`, against each static library that it was linked with.
pub fn check_file(file: &Path, image: &Image, archives: &[PathBuf]) -> Result<Report, Error> {
    let archives = archives
        .iter()
        .map(|path| Ok((&**path, Archive::read(path)?)));
    check(file, image, &archives.collect::<Result<Vec<_>, Error>>()?)
}

/// The same for static libraries that are already in memory, each with the path that messages give it.
pub fn check_in_memory(
    file: &Path,
    image: &Image,
    archives: &[(&Path, &[u8])],
) -> Result<Report, Error> {
    let archives = archives.iter().map(|&(path, bytes)| {
        Ok((
            path,
            Archive::parse(path, bytes).map_err(Error::binary(path))?,
        ))
    });
    check(file, image, &archives.collect::<Result<Vec<_>, Error>>()?)
}

fn check(file: &Path, image: &Image, archives: &[(&Path, Archive)]) -> Result<Report, Error> {
    // A crate that two libraries share is linked once.
    let mut seen = HashSet::new();
    let mut members = Vec::new();
    for (index, (_, archive)) in archives.iter().enumerate() {
        let new = archive
            .members
            .iter()
            .filter(|member| seen.insert((&member.name, &member.bytes)));
        members.extend(new.map(|member| ((member.crate_name(), index), member)));
    }
    let crates = Vec::from_iter(BTreeSet::from_iter(members.iter().map(|(key, _)| *key)));
    let owned = members
        .iter()
        .map(|(key, member)| (crates.partition_point(|other| other < key), *member));
    let registry = Registry::collect(owned)?;

    let mut report = Report {
        file: file.to_owned(),
        target: file
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        registered: registry.items.len(),
        ..Report::default()
    };
    let has_several = archives
        .iter()
        .filter(|(_, archive)| archive.has_rust)
        .count()
        > 1;
    for (owners, lost) in registry
        .missing_from(image, &registry.items)
        .map_err(Error::binary(file))?
    {
        let (path, archive) = &archives[crates[owners[0]].1];
        let cause = match has_several && archive.has_rust {
            true => Cause::LeftInOneOfSeveralArchives {
                link_with: required(image.format(), path, registry.anchors(&owners)),
            },
            false => Cause::LeftInArchive {
                link_with: whole_archive(image.format(), path),
            },
        };
        let named = owners.iter().map(|&owner| Crate {
            name: crates[owner].0.to_owned(),
            package: None,
        });
        report
            .missing
            .push(Missing::new(named.collect(), lost, cause));
    }
    report
        .examine(image, &registry, &Placed::all_in(&registry.objects))
        .map_err(Error::binary(file))?;
    report
        .missing
        .extend(older_copies::missing(image).map_err(Error::binary(file))?);
    Ok(report)
}

fn is_msvc(format: Format, archive: &Path) -> bool {
    format == Format::Pe && archive.extension() == Some("lib".as_ref())
}

/// The options that make a linker take every member of `archive`.
fn whole_archive(format: Format, archive: &Path) -> String {
    let path = archive.display();
    match format {
        Format::MachO => format!("-Wl,-force_load,{path}"),
        _ if is_msvc(format, archive) => format!("/WHOLEARCHIVE:{path}"),
        _ => format!("-Wl,--whole-archive {path} -Wl,--no-whole-archive"),
    }
}

/// The options that make a linker take the members that define `symbols`.
fn required(format: Format, archive: &Path, symbols: BTreeSet<Option<&str>>) -> Option<String> {
    let prefix = if is_msvc(format, archive) {
        "/INCLUDE:"
    } else {
        "-Wl,-u,"
    };
    let options = symbols
        .into_iter()
        .map(|symbol| Some(format!("{prefix}{}", symbol?)));
    Some(options.collect::<Option<Vec<_>>>()?.join(" "))
}
