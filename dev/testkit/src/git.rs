//! The checkout as git would serve it.

use std::path::Path;
use std::process::Command;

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
