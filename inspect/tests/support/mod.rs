//! Runs the `linkage` command, and finds the fixtures.
#![allow(dead_code, reason = "each test program uses a part")]

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use linkage_testkit::{Artifact, Run};
use serde_json::Value;

/// `linkage SUBCOMMAND FILE ARGUMENTS…`.
pub fn linkage(subcommand: &str, file: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_linkage"));
    command.arg(subcommand).arg(file).args(arguments);
    command
}

/// What the command prints with `--json`.
#[track_caller]
pub fn json(mut command: Command) -> Value {
    let printed = command.arg("--json").succeed().stdout;
    serde_json::from_str(&printed).unwrap_or_else(|error| panic!("{error} in {printed}"))
}

/// The message of a command that must end with status 2, and print nothing else.
#[track_caller]
pub fn refusal(mut command: Command) -> String {
    let finished = command.finish();
    assert_eq!(
        (finished.status.code(), &*finished.stdout),
        (Some(2), ""),
        "{finished}"
    );
    finished.stderr
}

/// A file of version 1 of the format.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/v1")
        .join(name)
}

/// The running test program, which holds the sets that its source declares.
pub fn this_program() -> PathBuf {
    std::env::current_exe().unwrap()
}

/// A temporary file.
pub fn file_of(bytes: &[u8]) -> Artifact {
    let file = Artifact::named("input");
    fs::write(file.path(), bytes).unwrap();
    file
}

/// A changed copy of a fixture.
pub fn patched(name: &str, change: impl FnOnce(&mut Vec<u8>)) -> Artifact {
    let mut bytes = fs::read(fixture(name)).unwrap();
    change(&mut bytes);
    file_of(&bytes)
}

/// Overwrites every `old`, of which there must be one, with as many new bytes.
#[track_caller]
pub fn replace(bytes: &mut [u8], old: &[u8], new: &[u8]) {
    let places: Vec<_> = memchr::memmem::find_iter(bytes, old).collect();
    assert!(!places.is_empty(), "the file does not hold {old:?}");
    places
        .into_iter()
        .for_each(|place| bytes[place..][..old.len()].copy_from_slice(new));
}
