//! Runs the `linkage` command on a built file.

use std::process::Command;

use linkage_testkit::{Artifact, Run, linkage_tool};
use serde_json::Value;

/// `linkage SUBCOMMAND FILE ARGUMENTS…`.
pub fn linkage(subcommand: &str, file: &Artifact, arguments: &[&str]) -> Command {
    let mut command = Command::new(linkage_tool());
    command.arg(subcommand).arg(file.path()).args(arguments);
    command
}

/// What that prints with `--json`.
#[track_caller]
pub fn json(subcommand: &str, file: &Artifact, arguments: &[&str]) -> Value {
    let printed = linkage(subcommand, file, arguments)
        .arg("--json")
        .succeed()
        .stdout;
    serde_json::from_str(&printed).unwrap_or_else(|error| panic!("{error} in {printed}"))
}

/// A copy of `file` that `llvm-objcopy` has changed.
#[track_caller]
pub fn objcopy(file: &Artifact, flag: &str) -> Artifact {
    let copy = Artifact::named("changed");
    Command::new("llvm-objcopy-19")
        .arg(flag)
        .arg(file.path())
        .arg(copy.path())
        .succeed();
    copy
}
