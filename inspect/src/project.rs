//! Builds the cargo project in the current folder.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, io};

use cargo_metadata::{Artifact, Message, Metadata, MetadataCommand};

use crate::error::choices;

/// Why a build gave no binary.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Cargo did not start.
    #[error("cannot run cargo: {0}")]
    CannotRunCargo(io::Error),
    /// Cargo failed, and has said why on standard error.
    #[error("cargo failed, so there is nothing to read")]
    CargoFailed,
    /// Nothing was linked.
    #[error(
        "the build made no program or shared library; choose one with `--bin`, `--example` or `--test`"
    )]
    NoBinary,
    /// The options that would choose each of the binaries.
    #[error("the build made several binaries{}", choices(.0))]
    SeveralBinaries(Vec<String>),
}

/// Runs `cargo build` with `arguments`, and gives the one program or shared library that they ask for.
///
/// Cargo's messages go to standard error.
pub fn build(arguments: &[OsString]) -> Result<PathBuf, Error> {
    let artifacts = artifacts(&mut cargo_build(arguments))?;
    let mut binaries = Vec::new();
    for artifact in &artifacts {
        let Artifact {
            target, package_id, ..
        } = artifact;
        // A test needs its package's programs, and a program may need a shared library, but not the reverse.
        let (rank, option) = match &artifact.executable {
            _ if target.is_example() => (2, format!("--example {}", target.name)),
            Some(_) if artifact.profile.test || target.is_test() => {
                (2, format!("--test {}", target.name))
            }
            Some(_) => (1, format!("--bin {}", target.name)),
            None => (0, format!("--lib -p {package_id}")),
        };
        let files = linked_files(artifact)
            .into_iter()
            .filter(|file| !file.is_archive);
        binaries.extend(files.map(|file| (rank, option.clone(), file.path)));
    }
    let asked_for = binaries.iter().map(|(rank, ..)| *rank).max();
    binaries.retain(|(rank, ..)| Some(*rank) == asked_for);
    binaries.sort();
    match &binaries[..] {
        [] => Err(Error::NoBinary),
        [(.., file)] => Ok(file.clone()),
        _ => Err(Error::SeveralBinaries(
            binaries.into_iter().map(|(_, option, _)| option).collect(),
        )),
    }
}

/// A program, shared library or static library.
pub(crate) struct LinkedFile {
    pub path: PathBuf,
    pub is_archive: bool,
}

/// Those of the artifact's files that can hold whole sets.
pub(crate) fn linked_files(artifact: &Artifact) -> Vec<LinkedFile> {
    if let Some(program) = &artifact.executable {
        return vec![LinkedFile {
            path: program.into(),
            is_archive: false,
        }];
    } else if artifact.target.is_proc_macro() || artifact.target.is_custom_build() {
        return Vec::new();
    }
    let files = artifact.filenames.iter().filter_map(|file| {
        let is_import_library = file.with_extension("").extension() == Some("dll");
        let is_archive = match file.extension()? {
            "a" | "lib" if !is_import_library => true,
            "so" | "dylib" | "dll" | "wasm" => false,
            _ => return None,
        };
        Some(LinkedFile {
            path: file.into(),
            is_archive,
        })
    });
    files.collect()
}

pub(crate) fn cargo_build(arguments: &[OsString]) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo
        .args(["build", "--message-format=json-render-diagnostics"])
        .args(arguments);
    cargo
}

/// Runs a command from [`cargo_build`], and gives what it made or found fresh.
pub(crate) fn artifacts(cargo: &mut Command) -> Result<Vec<Artifact>, Error> {
    let output = output_of(cargo)?;
    let artifacts = Message::parse_stream(output.as_bytes()).filter_map(|message| match message {
        Ok(Message::CompilerArtifact(artifact)) => Some(artifact),
        _ => None,
    });
    Ok(artifacts.collect())
}

/// The workspace that `cargo build` would use with these arguments.
pub(crate) fn workspace(arguments: &[OsString]) -> Result<Metadata, Error> {
    let mut cargo = MetadataCommand::new().no_deps().cargo_command();
    for option in ["--manifest-path", "--config"] {
        for value in take_option(arguments, option).0 {
            cargo.arg(option).arg(value);
        }
    }
    MetadataCommand::parse(output_of(&mut cargo)?)
        .map_err(|error| Error::CannotRunCargo(io::Error::other(error)))
}

fn output_of(cargo: &mut Command) -> Result<String, Error> {
    let output = cargo
        .stderr(Stdio::inherit())
        .output()
        .map_err(Error::CannotRunCargo)?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(Error::CargoFailed),
    }
}

/// Splits the values of `option` from the other arguments.
pub(crate) fn take_option(arguments: &[OsString], option: &str) -> (Vec<OsString>, Vec<OsString>) {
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
