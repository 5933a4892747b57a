//! Runs `linkage check`, and reads what it prints.

use std::process::Command;

use linkage_testkit::{Artifact, Finished, Run, linkage_tool};

/// Checks `program` against the archives that it was linked with.
pub fn check(program: &Artifact, archives: &[&Artifact]) -> Finished {
    let mut linkage = Command::new(linkage_tool());
    linkage
        .current_dir(program.folder())
        .arg("check")
        .arg(program.path());
    for archive in archives {
        linkage.arg("--archive").arg(archive.path());
    }
    linkage.finish()
}

/// The findings, without the file's name, the reasons and the remedies.
#[track_caller]
pub fn findings(finished: &Finished) -> String {
    assert_eq!(finished.status.code(), Some(1), "{finished}");
    let lines = finished
        .stdout
        .lines()
        .skip(1)
        .filter(|line| !line.contains("fix: ") && !line.contains("allow: "));
    Vec::from_iter(lines.map(|line| line.split(", which").next().unwrap().trim())).join("\n")
}

#[track_caller]
pub fn assert_clean(finished: &Finished) {
    assert!(
        finished.status.success() && finished.stdout.contains("no findings"),
        "{finished}"
    );
}
