//! Plugins that register with another copy of their framework.

use std::fs;

use linkage_testkit::{Package, Run};
use serde_json::json;

use crate::support::*;

fn new_framework() -> Package {
    framework().version("0.2.0")
}

fn on_new_framework(name: &str, imports: &str) -> Package {
    Package::bin(name, &format!("{imports} {MAIN}")).dependency(&new_framework())
}

#[test]
fn a_plugin_of_another_version_is_named_with_both_copies() {
    let current = Package::lib("current", "linkage::submit!(framework::PLUGINS, 9);")
        .dependency(&new_framework());
    let root = on_new_framework("mixed", "use {current as _, my_plugin as _};")
        .dependency(&current)
        .dependency(&full_plugin())
        .dependency(&plugin("unnamed"));
    let project = Project::new("mixed", &root);

    let report = &project.reports(&[], 1)[0];
    assert_eq!(run(report), "1 0 default\n");
    let copies = json!({"registered_in": "framework@0.1.0", "read": "framework@0.2.0", "read_by_unit_tests": false});
    let found = list(&report["missing"]).map(|it| {
        json!([
            it["crates"][0]["name"],
            it["cause"],
            it["copies"],
            it["overrides"],
            it["init"]
        ])
    });
    assert_eq!(
        Vec::from_iter(found),
        [
            json!(["my_plugin", "other_copy", copies, ["my_plugin::hello"], []]),
            json!(["unnamed", "other_copy", copies, [], []])
        ]
    );

    let finished = project.check(&[text(&report["file"])]);
    let expected = "missing from `my_plugin`, which registers with framework@0.1.0, while the binary reads framework@0.2.0:
    1 entry of framework::COMMANDS
    2 entries of framework::PLUGINS
";
    assert!(
        finished.status.code() == Some(1) && finished.stdout.contains(expected),
        "{finished}"
    );
}

#[test]
fn the_copy_that_is_read_may_be_the_older_and_behind_a_facade() {
    let facade = Package::lib("facade", "pub use framework::*;").dependency(&framework());
    let ahead = Package::lib("ahead", "linkage::submit!(framework::PLUGINS, 9);")
        .dependency(&new_framework());
    let root = Package::bin(
        "behind",
        "use {ahead as _, right as _}; fn main() { facade::report() }",
    )
    .dependency(&facade)
    .dependency(&ahead)
    .dependency(&plugin("right"));
    let report = &Project::new("behind", &root).reports(&[], 1)[0];
    let found =
        list(&report["missing"]).map(|it| json!([it["crates"][0]["name"], it["copies"]["read"]]));
    assert_eq!(Vec::from_iter(found), [json!(["ahead", "framework@0.1.0"])]);
}

#[test]
fn a_program_that_depends_on_both_copies_reads_both() {
    let root = on_new_framework("both", "use {legacy as _, old as _};")
        .dependency_as("old", &framework())
        .dependency(&plugin("legacy"));
    assert_eq!(
        Project::new("both", &root).reports(&[], 0)[0]["registered"],
        1
    );
}

#[test]
fn unit_tests_have_a_copy_of_their_own() {
    let source = format!(
        "{FRAMEWORK} #[cfg(test)] use guest as _; #[test] fn sees_none() {{ assert!(PLUGINS.is_empty()) }}"
    );
    let guest = Package::lib("guest", "linkage::submit!(host::PLUGINS, 7);")
        .manifest("host = { path = '../host-0.1.0' }");
    let root = Package::lib("host", &source)
        .dev_dependency(&guest)
        .file("tests/sees.rs", "use guest as _;");
    let project = Project::new("unit-tests", &root);

    let reports = project.reports(&["--tests"], 1);
    let [unit, integration] = &reports[..] else {
        panic!("{reports:?}")
    };
    assert!(run(unit).contains("1 passed"));
    assert_eq!(unit["missing"][0]["crates"][0]["name"], "guest");
    assert_eq!(
        unit["missing"][0]["copies"],
        json!({"registered_in": "host@0.1.0", "read": "host@0.1.0", "read_by_unit_tests": true})
    );
    assert_eq!(integration["missing"], json!([]));
    let alone = linkage().args(["check", text(&unit["file"])]).finish();
    assert!(
        alone
            .stdout
            .contains("missing from `guest`, which registers with host@0.1.0 at 0x")
            || cfg!(target_env = "msvc"),
        "{alone}"
    );

    fs::write(project.0.join("src/lib.rs"), FRAMEWORK).unwrap();
    project.reports(&["--tests"], 0);
}
