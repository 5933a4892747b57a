//! A program outside the checkout runs against the crates as they would be published, and as git serves them.

use std::path::Path;
use std::process::Command;

use linkage_testkit::{Package, Run, Toolchain, git_snapshot, repository};
use tempfile::TempDir;

const CONSUMER: &str = r#"
    #[linkage::set]
    static GREETINGS: linkage::Set<&'static str>;
    linkage::submit!(GREETINGS, "hello");

    #[linkage::linkage(section = "consumer_data", used)]
    static PLACED: u8 = 1;

    #[linkage::init(unsafe)]
    fn start() { println!("init") }

    fn main() { println!("{GREETINGS:?}") }
"#;

/// Both tests build here, so that syn is compiled once.
fn cargo(folder: &Path) -> Command {
    let mut cargo = Toolchain::Current.command("cargo");
    cargo.current_dir(folder).env(
        "CARGO_TARGET_DIR",
        repository().join("target/fixtures/consumers"),
    );
    cargo
}

#[track_caller]
fn assert_consumer_runs(name: &str, scratch: &Path, manifest: &str) {
    // The other tests ask for LTO with flags; this is how users do.
    let profile = "[profile.release]\nlto = 'fat'";
    let consumer = Package::bin(name, CONSUMER)
        .without_linkage()
        .manifest(manifest)
        .manifest(profile);
    let finished = cargo(&consumer.write_workspace(scratch))
        .args(["run", "--release"])
        .succeed();
    assert_eq!(finished.stdout, "init\n[\"hello\"]\n");
}

#[test]
fn a_program_runs_against_the_packaged_crates() {
    let scratch = TempDir::new().unwrap();
    let scratch = scratch.path();
    // The consumer's build below is the verification.
    cargo(repository())
        .args([
            "package",
            "--workspace",
            "--exclude=linkage-ui-tests",
            "--allow-dirty",
            "--no-verify",
            "--target-dir",
        ])
        .arg(scratch)
        .succeed();

    let version = cargo(repository())
        .args(["pkgid", "--package=linkage-attr"])
        .succeed()
        .stdout;
    let (_, version) = version.trim().rsplit_once('@').unwrap();
    let [library, macros, wasi] =
        ["linkage-attr", "linkage-attr-macros", "linkage-attr-wasi"].map(|name| {
            let archive = format!("package/{name}-{version}.crate");
            Command::new("tar")
                .current_dir(scratch)
                .args(["-xzf", &archive])
                .succeed();
            scratch.join(format!("{name}-{version}"))
        });

    assert!(library.join("include/linkage.h").is_file());
    assert!(wasi.join("liblinkage_start.a").is_file());
    for folder in [&library, &macros, &wasi] {
        for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
            assert!(
                folder.join(licence).is_file(),
                "{} lacks {licence}",
                folder.display()
            );
        }
    }

    let manifest = format!(
        "linkage-attr = '{version}'
         [patch.crates-io]
         linkage-attr = {{ path = {library:?} }}
         linkage-attr-macros = {{ path = {macros:?} }}
         linkage-attr-wasi = {{ path = {wasi:?} }}"
    );
    assert_consumer_runs("from-packages", scratch, &manifest);
}

#[test]
fn a_program_runs_against_a_git_url() {
    let scratch = TempDir::new().unwrap();
    let origin = TempDir::new().unwrap();
    let manifest = format!(
        "linkage-attr = {{ git = '{}' }}",
        git_snapshot(origin.path())
    );
    assert_consumer_runs("from-git", scratch.path(), &manifest);
}
