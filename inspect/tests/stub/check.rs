//! `--check`.

use linkage_testkit::Run;
use serde_json::{Value, json};

use crate::support::{Folder, fixture, ifs, text_fixture};

/// The demo library as `in`, and `expected` as its text after these replacements.
fn demo_expecting(replacements: &[(&str, &str)]) -> Folder {
    let replace = |text: String, &(old, new): &(&str, &str)| text.replace(old, new);
    let expected = replacements
        .iter()
        .fold(text_fixture("libdemo.ifs"), replace);
    Folder::with_input(fixture("libdemo.so")).with("expected", expected)
}

#[track_caller]
fn differences(folder: &Folder, options: &str) -> String {
    let finished = folder
        .command(&format!("--check expected in {options}"))
        .finish();
    assert_eq!(finished.status.code(), Some(1), "{finished}");
    finished.stdout
}

#[test]
fn the_same_interface_passes() {
    let folder = demo_expecting(&[("Name: greet,", "Name: greet, Warning: old,")]);
    assert_eq!(
        folder.run("--check expected in").stdout,
        "The interface matches expected.\n"
    );
    let report: Value =
        serde_json::from_str(&folder.run("--check expected in --json").stdout).unwrap();
    assert_eq!(report["same"], true);
}

#[test]
fn differences_are_listed() {
    let folder = demo_expecting(&[
        ("libdemo.so.1", "libdemo.so.0"),
        ("Arch: x86_64", "Arch: AArch64"),
        ("Name: greet,", "Name: salute, Weak: true,"),
        ("Size: 4000", "Size: 400"),
        (", Protected: true", ""),
        (
            "retired, Type: Func, Version: DEMO_2, DefaultVersion: false",
            "retired, Type: Func, Version: DEMO_2",
        ),
        (
            "VersionDefinitions:\n",
            "VersionDefinitions:\n  - { Name: DEMO_0 }\n",
        ),
    ]);
    let expected = "\
library  SoName: libdemo.so.0 -> libdemo.so.1
library  Arch: AArch64 -> x86_64
library  VersionDefinitions: DEMO_0 -> (none)
removed  salute@DEMO_1 (Func, Weak)
added    greet@DEMO_1 (Func)
changed  guarded@DEMO_1 (Protected: (none) -> true)
changed  large@DEMO_1 (Size: 400 -> 4000)
changed  retired@DEMO_2 (DefaultVersion: (none) -> false)
The interface differs from expected: 1 removed, 1 added, 6 changed.
";
    assert_eq!(differences(&folder, ""), expected);
}

#[test]
fn differences_are_listed_as_json() {
    let expected = ifs(
        "SoName: a\n",
        &["Name: gone, Type: Func", "Name: v, Type: Object, Size: 4"],
    );
    let found = ifs(
        "",
        &[
            "Name: new, Type: Func, Weak: true",
            "Name: v, Type: Object, Size: 8",
        ],
    );
    let report = differences(
        &Folder::with_input(found).with("expected", expected),
        "--json",
    );
    let expected = json!({
        "same": false,
        "library": [{ "key": "SoName", "expected": "a", "found": null }],
        "removed": [{ "Name": "gone", "Type": "Func" }],
        "added": [{ "Name": "new", "Type": "Func", "Weak": true }],
        "changed": [{
            "symbol": { "Name": "v", "Type": "Object", "Size": 8 },
            "changes": [{ "key": "Size", "expected": 4, "found": 8 }],
        }],
        "realigned": [],
    });
    assert_eq!(serde_json::from_str::<Value>(&report).unwrap(), expected);
}

#[test]
fn a_variable_that_only_moved_is_noted_and_passes() {
    let report = demo_expecting(&[(", Align: 8", "")])
        .run("--check expected in")
        .stdout;
    assert!(
        report.starts_with("note     first@DEMO_1 (Align: 4 -> 8)"),
        "{report}"
    );
}

#[test]
fn the_options_that_wrote_a_file_make_it_match() {
    let folder = demo_expecting(&[]);
    for options in [
        "--strip-undefined",
        "--strip-needed",
        "--strip-size",
        "--exclude=counter",
        "--soname=x",
        "--llvm-compatible",
    ] {
        folder.run(&format!("in {options} --output-ifs=expected"));
        folder.run(&format!("--check expected in {options}"));
        assert!(differences(&folder, "").contains("differs"), "{options}");
    }
    for options in [
        "--strip-ifs-target",
        "--strip-ifs-arch",
        "--hint-ifs-target=x86_64-linux-gnu",
    ] {
        folder.run(&format!("in {options} --output-ifs=expected"));
        folder.run("--check expected in");
    }
}

#[test]
fn an_unreadable_side_is_an_error_and_not_a_difference() {
    demo_expecting(&[("Symbols", "Symbol")]).refuses("--check expected in", &["expected: line 10"]);
}

#[test]
fn names_stay_text_in_reports_and_errors() {
    let name = r#"Name: "\e[2J\u202e\nok""#;
    let folder = Folder::with_input(ifs("", &[&format!("{name}, Type: Func")]))
        .with("expected", ifs("", &[]));
    assert!(differences(&folder, "").starts_with(r"added    \u{1b}[2J\u{202e}\nok (Func)"));
    assert!(differences(&folder, "--json").contains(r#""\u001b[2J\u202e\nok""#));
    let folder = folder.with("other", ifs("", &[&format!("{name}, Type: TLS")]));
    folder.refuses("in other --output-ifs=-", &[r"`\u{1b}[2J\u{202e}\nok`"]);
}
