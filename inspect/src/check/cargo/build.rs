//! Runs cargo, and learns what it made.

use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};

use cargo_metadata::Artifact;

use super::unit::Unit;
use super::wrapper::{INNER_VARIABLE, RECORDS_VARIABLE, configured_wrapper};
use crate::check::Error;
use crate::project::{self, LinkedFile};

/// A finished build.
pub(super) struct Build {
    /// Every crate in the target folder, those of earlier builds too.
    pub units: Vec<Unit>,
    pub products: Vec<Product>,
}

/// A program, shared library or static library that the build was asked for.
pub(super) struct Product {
    pub file: PathBuf,
    /// Which of [`Build::units`] made it.
    pub unit: usize,
    pub is_archive: bool,
    pub is_test: bool,
    /// The name of its cargo target.
    pub target: String,
    pub manifest: PathBuf,
}

impl Build {
    pub fn run(wrapper: &Path, arguments: &[OsString]) -> Result<Self, Error> {
        let (chosen, arguments) = project::take_option(arguments, "--target-dir");
        let parent = match chosen.last() {
            Some(folder) => path::absolute(folder).map_err(Error::io(folder.as_ref()))?,
            None => project::workspace(&arguments)?.target_directory.into(),
        };
        // Cargo cannot know that the wrapper changes flags, so its usual folder must not be shared.
        let target = parent.join("linkage-check");
        let records = target.join("units.1");
        fs::create_dir_all(&records).map_err(Error::io(&records))?;

        let artifacts = project::artifacts(
            project::cargo_build(&arguments)
                .env("CARGO_TARGET_DIR", &target)
                .env("CARGO_BUILD_BUILD_DIR", &target)
                .env("RUSTC_WRAPPER", wrapper)
                .env(INNER_VARIABLE, configured_wrapper(&arguments)?)
                .env(RECORDS_VARIABLE, &records),
        )?;
        let units = read_units(&records)?;
        let mut products = Vec::new();
        for artifact in &artifacts {
            products.extend(products_in(artifact, &units)?);
        }
        products.sort_by(|one, other| one.file.cmp(&other.file));
        products.dedup_by(|one, other| one.file == other.file);
        Ok(Self { units, products })
    }
}

/// Newest first: a program's hash may change while its bytes do not.
fn read_units(records: &Path) -> Result<Vec<Unit>, Error> {
    let mut files = Vec::new();
    for entry in fs::read_dir(records).map_err(Error::io(records))? {
        let file = entry.map_err(Error::io(records))?.path();
        if file.extension() == Some("json".as_ref()) {
            let written = file.metadata().and_then(|facts| facts.modified());
            files.push((written.map_err(Error::io(&file))?, file));
        }
    }
    files.sort();
    files
        .iter()
        .rev()
        .map(|(_, file)| Unit::read(file))
        .collect()
}

fn products_in(artifact: &Artifact, units: &[Unit]) -> Result<Vec<Product>, Error> {
    let Artifact {
        target, executable, ..
    } = artifact;
    let crate_name = target.name.replace('-', "_");
    let mut products = Vec::new();
    for LinkedFile {
        path: file,
        is_archive,
    } in project::linked_files(artifact)
    {
        let is_maker = |unit: &Unit| {
            unit.crate_name() == crate_name
                && unit.is_program() == executable.is_some()
                && (unit.made(&file) || is_copy_of_output(&file, unit))
        };
        let unit = units.iter().position(is_maker);
        let unit = unit.ok_or_else(|| Error::UnrecordedBuild(file.clone()))?;
        // Cargo copies a library that was asked for out of `deps`. One that is still where rustc wrote it
        // is a dependency's by-product, and is not checked.
        if executable.is_some() || target.is_example() || !units[unit].made(&file) {
            products.push(Product {
                file,
                unit,
                is_archive,
                is_test: artifact.profile.test || target.is_test() || target.is_bench(),
                target: target.name.clone(),
                manifest: artifact.manifest_path.clone().into(),
            });
        }
    }
    Ok(products)
}

/// Cargo reports a product under its final name, which has no hash.
fn is_copy_of_output(file: &Path, unit: &Unit) -> bool {
    let size = |file: &Path| file.metadata().map(|facts| facts.len()).ok();
    ["", "lib"].into_iter().any(|prefix| {
        let original = unit
            .output_folder()
            .join(format!("{prefix}{}", unit.stem()));
        let original = original.with_extension(file.extension().unwrap_or_default());
        size(&original).is_some_and(|len| Some(len) == size(file))
            && fs::read(original).ok() == fs::read(file).ok()
    })
}
