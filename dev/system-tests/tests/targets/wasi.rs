//! WASI, where wasm-ld calls the C library's exit handlers after every exported function.

use std::process::Command;

use linkage_testkit::targets::{Report, Target, call_wasi_exports, conformance};
use linkage_testkit::{Artifact, Run, repository};

#[test]
fn a_library_runs_fini_only_when_it_is_asked_to() {
    let expected = conformance::expected_output();
    let (init, main, fini) = conformance::phases(&expected);
    let expected = Report::parse(&format!("{init}{main}{main}{main}{fini}"));

    for profile in conformance::PROFILES {
        let library = conformance::build(Target::WasiLibrary, profile);
        let node = call_wasi_exports(&library, &["run", "run", "run", "finish", "finish"]);
        assert!(node.status.success(), "{node}");
        Report::parse(&node.stdout).assert_equals(&expected, profile);
    }
}

#[test]
fn the_shipped_archive_is_what_its_source_assembles_to() {
    let (package, object) = (repository().join("wasi"), Artifact::named("start.o"));
    let mut assemble = Command::new("llvm-mc-19");
    assemble
        .args(["-triple=wasm32-wasi", "-filetype=obj", "-o"])
        .arg(object.path());
    assemble.arg(package.join("start.s")).succeed();
    let mut archive = Command::new("llvm-ar-19");
    archive
        .current_dir(object.folder())
        .args(["rcsD", "new.a", "start.o"])
        .succeed();

    let [built, shipped] = [
        object.folder().join("new.a"),
        package.join("liblinkage_start.a"),
    ];
    assert_eq!(
        std::fs::read(built).unwrap(),
        std::fs::read(shipped).unwrap()
    );
}
