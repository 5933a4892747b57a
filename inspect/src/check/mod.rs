//! Finds what crates registered but a binary does not hold, and keys that a map holds twice.
//!
//! Two things lose registrations without any message. rustc never loads a dependency that no code
//! names; [`check_build`] finds those. A C linker leaves out the members of a static library that nothing
//! refers to; [`check_file`] finds those.

mod archive;
mod cargo;
mod declaration;
mod error;
mod matching;
mod registry;
mod relocatable;
mod report;

use std::path::{Path, PathBuf};

pub use cargo::{check_build, run_as_rustc_wrapper};
pub use error::Error;
pub use report::{Cause, Crate, Duplicate, Entries, Import, Missing, Report};

use crate::{Format, Image};
use archive::Archive;
use registry::{Evidence, Registry};

/// Checks `image`, which was read from `file`, against each static library that it was linked with.
pub fn check_file(file: &Path, image: &Image, archives: &[PathBuf]) -> Result<Report, Error> {
    let mut report = Report::new(file, Some(image))?;
    for path in archives {
        let archive = Archive::read(path)?;
        let mut crates: Vec<_> = archive
            .members
            .iter()
            .map(|member| member.crate_name())
            .collect();
        crates.sort_unstable();
        crates.dedup();
        let owned = archive.members.iter().map(|member| {
            let owner = crates.partition_point(|name| *name < member.crate_name());
            (owner, member)
        });
        let registry = Registry::collect(owned)?;
        report.registered += registry.len();
        let losses = registry.losses(|_| Evidence::LookIn(image));
        for (owners, lost) in losses.map_err(Error::binary(file))? {
            let describe = |&owner: &usize| Crate {
                name: crates[owner].to_owned(),
                package: None,
            };
            let cause = Cause::LeftInArchive {
                link_with: whole_archive(image.format(), path),
            };
            report.missing.push(Missing::new(
                owners.iter().map(describe).collect(),
                lost,
                cause,
            ));
        }
    }
    Ok(report)
}

/// The options that make a linker take every member of `archive`.
fn whole_archive(format: Format, archive: &Path) -> String {
    let path = archive.display();
    match format {
        Format::MachO => format!("-Wl,-force_load,{path}"),
        Format::Pe if archive.extension() == Some("lib".as_ref()) => {
            format!("/WHOLEARCHIVE:{path}")
        }
        Format::Pe | Format::Elf => format!("-Wl,--whole-archive {path} -Wl,--no-whole-archive"),
    }
}
