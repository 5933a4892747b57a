//! rust-analyzer understands a program that uses every macro.
//!
//! One run checks two things, as a run takes minutes. The fixtures' lines that end in `// is TYPE` are deliberate
//! mismatches that only the editor sees, and each must name that type. No other line may get a diagnostic.

use std::collections::BTreeSet;
use std::path::Path;

use linkage_testkit::{Build, Package, Run, Toolchain, repository, tools_folder};

const FRAMEWORK: &str = include_str!("fixtures/editor/framework.rs");
const APP: &str = include_str!("fixtures/editor/app.rs");

/// The fixtures, by the end of the path that each is written to.
const FILES: [(&str, &str); 2] = [
    ("framework-0.1.0/src/lib.rs", FRAMEWORK),
    ("app-0.1.0/src/main.rs", APP),
];

#[test]
fn the_editor_reports_nothing_and_knows_each_items_type() {
    let app = Package::bin("app", APP).dependency(&Package::lib("framework", FRAMEWORK));
    assert_eq!(Build::new(&app).build().run(), "[4, 6, 4] 5 2\n");

    let scratch = repository().join("target/editor");
    let printed = analyse(&app.write_workspace(&scratch), &scratch.join("target"));
    let reported: BTreeSet<_> = printed
        .split(['\n', '\r'])
        .filter_map(in_a_fixture)
        .collect();
    let expected = expected_mismatches();

    let list = |lines: Vec<&String>| lines.iter().map(|it| format!("{it}\n")).collect::<String>();
    assert!(
        reported == expected,
        "--- unexpected\n{}--- missing\n{}",
        list(reported.difference(&expected).collect()),
        list(expected.difference(&reported).collect()),
    );
}

/// What `rust-analyzer diagnostics` prints for the package in `folder`.
fn analyse(folder: &Path, target_folder: &Path) -> String {
    let program = tools_folder("rust-analyzer-0.0.349").join("bin/rust-analyzer");
    // Its status says only whether it found an error, and the deliberate ones are errors.
    let finished = Toolchain::Editor
        .command(&program.to_string_lossy())
        .args(["diagnostics", "."])
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", target_folder)
        .finish();
    assert!(
        finished.stdout.contains("diagnostic scan complete"),
        "{finished}"
    );
    finished.stdout
}

/// A diagnostic as `FILE:LINE: MESSAGE`, unless it is about the library's own sources.
///
/// It is printed as `at crate NAME, file PATH: KIND from LineCol { line: N, … } to LineCol { … }: MESSAGE`.
fn in_a_fixture(printed: &str) -> Option<String> {
    let (_, diagnostic) = printed.split_once("at crate ")?;
    let (file, _) = FILES
        .iter()
        .find(|(file, _)| diagnostic.contains(&format!("{file}: ")))?;
    let parts = || {
        let (line, rest) = diagnostic.split_once("line: ")?.1.split_once(',')?;
        Some((line.parse::<usize>().ok()?, rest.split_once("}: ")?.1))
    };
    let (line, message) = parts().unwrap_or_else(|| panic!("an unknown format: {printed}"));
    // Whether a reference's lifetime is shown depends on how the editor came by the type.
    let message = message.replace("'static ", "");
    Some(format!("{file}:{}: {}", line + 1, message.trim_end()))
}

fn expected_mismatches() -> BTreeSet<String> {
    let mut mismatches = BTreeSet::new();
    for (file, source) in FILES {
        for (line, text) in (1..).zip(source.lines()) {
            if let Some((_, ty)) = text.split_once("; // is ") {
                mismatches.insert(format!("{file}:{line}: expected (), found {ty}"));
            }
        }
    }
    mismatches
}
