//! `list`, `dump` and `layout` build their binary when no file is named.

use linkage_testkit::Package;

use crate::support::*;

fn says(number: &str) -> String {
    format!(
        "#[linkage::set] static WHO: linkage::Set<u8>; linkage::submit!(WHO, {number}); fn main() {{}}"
    )
}

#[test]
fn options_choose_what_cargo_builds() {
    let member = Package::bin("sibling", &says("6")).folder("chosen-0.1.0/sibling");
    let library = Package::cdylib("loadable", &says("7")).folder("chosen-0.1.0/loadable");
    let own = r#"if cfg!(feature = "extra") { 8 } else if cfg!(debug_assertions) { 1 } else { 2 }"#;
    let root = Package::bin("chosen", &says(own))
        .file("src/bin/second.rs", &says("3"))
        .file("examples/shown.rs", &says("4"))
        .file("tests/tried.rs", &says("5"))
        .dev_dependency(&member)
        .dev_dependency(&library)
        .manifest("[features]\nextra = []\n[profile.release.build-override]\nopt-level = 0");
    let project = Project::new("chosen", &root);
    let run = |line: &str| project.linkage(&Vec::from_iter(line.split(' ')));

    for (options, who) in [
        ("--bin chosen", 1),
        ("--bin chosen --release", 2),
        ("--bin second", 3),
        ("--example shown", 4),
        ("--test tried", 5),
        ("-p sibling", 6),
        ("-p loadable", 7),
        ("--bin chosen -F extra", 8),
    ] {
        let finished = run(&format!("dump WHO --json {options}"));
        assert_eq!(
            finished.stdout,
            format!("[{who}]\n"),
            "{options}: {finished}"
        );
    }
    assert!(run("list --example shown").stdout.contains("shown::WHO"));
    assert!(
        run("layout --bin second WHO")
            .stdout
            .starts_with("u8: 1 byte")
    );

    run("list").assert_tool_error("choose one of:\n  --bin chosen\n  --bin second");
    run("list --bin absent").assert_tool_error("cargo failed");
    run("list --bin second --target no-such-target").assert_tool_error("no-such-target");
    run("dump Cargo.toml WHO --release").assert_tool_error("cannot be used with a file");
    run("layout Cargo.toml").assert_tool_error("no set is named");
}
