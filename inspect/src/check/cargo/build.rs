//! Runs cargo, and learns what it made.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::unit::Unit;
use super::wrapper::RECORDS_VARIABLE;
use crate::check::Error;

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
}

impl Build {
    pub fn run(wrapper: &Path, arguments: &[OsString]) -> Result<Self, Error> {
        let (chosen, arguments) = take_option(arguments, "--target-dir");
        let parent = match chosen.last() {
            Some(folder) => path::absolute(folder).map_err(Error::io(folder.as_ref()))?,
            None => default_target_folder(&arguments)?,
        };
        // Cargo cannot know that the wrapper changes flags, so its usual folder must not be shared.
        let target = parent.join("linkage-check");
        let records = target.join("units.1");
        fs::create_dir_all(&records).map_err(Error::io(&records))?;

        let messages = output_of(
            cargo()
                .args(["build", "--message-format=json-render-diagnostics"])
                .args(arguments)
                .env("CARGO_TARGET_DIR", &target)
                .env("CARGO_BUILD_BUILD_DIR", &target)
                .env("RUSTC_WRAPPER", wrapper)
                .env(RECORDS_VARIABLE, &records),
        )?;
        let units = read_units(&records)?;
        let mut products = Vec::new();
        // Procedural macros may print lines of their own.
        for message in messages
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
        {
            products.extend(products_in(&message, &units)?);
        }
        products.sort_by(|one, other| one.file.cmp(&other.file));
        products.dedup_by(|one, other| one.file == other.file);
        Ok(Self { units, products })
    }
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

fn output_of(cargo: &mut Command) -> Result<String, Error> {
    let output = cargo.stderr(Stdio::inherit()).output();
    let output = output.map_err(Error::CannotRunCargo)?;
    if !output.status.success() {
        return Err(Error::CargoFailed);
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Splits the values of `option` from the other arguments.
fn take_option(arguments: &[OsString], option: &str) -> (Vec<OsString>, Vec<OsString>) {
    let (mut values, mut others) = (Vec::new(), Vec::new());
    let mut words = arguments.iter().cloned().peekable();
    while let Some(word) = words.next() {
        match word.to_str().and_then(|word| word.strip_prefix(option)) {
            Some("") if words.peek().is_some() => values.extend(words.next()),
            Some(rest) if rest.starts_with('=') => values.push(rest[1..].into()),
            _ => others.push(word),
        }
    }
    (values, others)
}

fn default_target_folder(arguments: &[OsString]) -> Result<PathBuf, Error> {
    let mut metadata = cargo();
    metadata.args(["metadata", "--no-deps", "--format-version=1"]);
    for option in ["--manifest-path", "--config"] {
        for value in take_option(arguments, option).0 {
            metadata.arg(option).arg(value);
        }
    }
    let metadata: Value = serde_json::from_str(&output_of(&mut metadata)?).unwrap_or_default();
    let folder = metadata["target_directory"].as_str();
    folder.map(PathBuf::from).ok_or(Error::CargoFailed)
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

fn products_in(message: &Value, units: &[Unit]) -> Result<Vec<Product>, Error> {
    let strings =
        |list: &Value| -> Vec<String> { serde_json::from_value(list.clone()).unwrap_or_default() };
    let kinds = strings(&message["target"]["kind"]);
    let is_kind = |kind: &str| kinds.iter().any(|own| own == kind);
    let executable = message["executable"].as_str();
    let files = match executable {
        Some(file) => vec![file.to_owned()],
        None if is_kind("proc-macro") || is_kind("custom-build") => Vec::new(),
        None => strings(&message["filenames"]),
    };
    let crate_name = message["target"]["name"].as_str().unwrap_or_default();
    let crate_name = crate_name.replace('-', "_");

    let mut products = Vec::new();
    for file in files.into_iter().map(PathBuf::from) {
        let extension = file.extension().and_then(OsStr::to_str);
        let is_import_library = file.with_extension("").extension() == Some("dll".as_ref());
        let is_archive = executable.is_none() && matches!(extension, Some("a" | "lib"));
        let is_shared = matches!(extension, Some("so" | "dylib" | "dll" | "wasm"));
        if executable.is_none() && (is_import_library || !(is_archive || is_shared)) {
            continue;
        }
        let is_maker = |unit: &Unit| {
            unit.crate_name() == crate_name
                && unit.is_program() == executable.is_some()
                && (unit.made(&file) || is_copy_of_output(&file, unit))
        };
        let unit = units.iter().position(is_maker);
        let unit = unit.ok_or_else(|| Error::UnrecordedBuild(file.clone()))?;
        // Cargo copies a library that was asked for out of `deps`. One that is still where rustc wrote it
        // is a dependency's by-product, and is not checked.
        if executable.is_some() || is_kind("example") || !units[unit].made(&file) {
            products.push(Product {
                file,
                unit,
                is_archive,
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
