//! Copies of the checkout.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::{Run, repository};

/// Commits the working tree to a new repository in the folder `origin`, and returns its URL.
///
/// That tests what is about to be committed, and needs no `.git` in the checkout.
#[track_caller]
pub fn git_snapshot(origin: &Path) -> String {
    for arguments in [
        &["init"][..],
        &["add", "--all"],
        &["commit", "--message=Snapshot"],
    ] {
        Command::new("git")
            .current_dir(repository())
            .env("GIT_DIR", origin)
            .env("GIT_WORK_TREE", repository())
            .env_remove("GIT_INDEX_FILE")
            .args([
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@example.invalid",
            ])
            .args(["-c", "commit.gpgsign=false"])
            .args(arguments)
            .succeed();
    }
    format!("file://{}", origin.display())
}

/// A copy of the library's sources that has another version.
#[track_caller]
pub fn library_copy(version: &str) -> TempDir {
    let copy = TempDir::new().expect("create a temporary folder");
    Command::new("cp")
        .current_dir(repository())
        .arg("-r")
        .args("Cargo.toml README.md docs include macros scripts src wasi".split(' '))
        .arg(copy.path())
        .succeed();
    let manifest = copy.path().join("Cargo.toml");
    let text = fs::read_to_string(&manifest).expect("read the manifest");
    let own = concat!(env!("CARGO_PKG_VERSION"), '"');
    fs::write(&manifest, text.replace(own, &format!("{version}\""))).expect("write the manifest");
    copy
}
