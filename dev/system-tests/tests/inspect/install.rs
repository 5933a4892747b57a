//! `cargo install` gives a working command.

use std::ffi::OsStr;
use std::process::Command;

use linkage_testkit::{Run, Toolchain, git_snapshot, repository};
use tempfile::TempDir;

#[track_caller]
fn assert_installs(source: &[&OsStr]) {
    let root = TempDir::new().unwrap();
    let mut cargo = Toolchain::Current.command("cargo");
    // A debug build in a folder that stays, so that the dependencies are compiled once.
    cargo
        .args(["install", "--locked", "--debug", "--target-dir"])
        .arg(repository().join("target/fixtures/installs"));
    cargo.arg("--root").arg(root.path()).args(source).succeed();

    let firmware = repository().join("inspect/tests/fixtures/v1/cortex-m.elf");
    let mut linkage = Command::new(root.path().join("bin/linkage"));
    assert_eq!(
        linkage
            .arg("dump")
            .arg(firmware)
            .args(["HOOKS", "--json"])
            .succeed()
            .stdout,
        "[\"sample::answer\"]\n"
    );
}

#[test]
fn from_the_checkout() {
    assert_installs(&["--path".as_ref(), repository().join("inspect").as_ref()]);
}

#[test]
fn from_a_git_url() {
    let origin = TempDir::new().unwrap();
    let url = git_snapshot(origin.path());
    assert_installs(&["--git", &url, "linkage-inspect"].map(OsStr::new));
}
