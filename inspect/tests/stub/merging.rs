//! Several inputs.

use crate::support::{Folder, fixture, ifs};

fn pair(first: String, second: String) -> Folder {
    Folder::with_input(first).with("other", second)
}

#[test]
fn symbols_and_versions_are_united() {
    let target = "Target:          x86_64-linux-gnu\n";
    let (a, b, c) = (
        "Name: a, Type: Func, Version: V1",
        "Name: b, Type: Func, Weak: true",
        "Name: c, Type: Func, Version: V2",
    );
    let folder = pair(ifs(target, &[b, a]), ifs("", &[c, "Name: b, Type: Func"]));
    let lines = format!("{target}VersionDefinitions:\n  - {{ Name: V1 }}\n  - {{ Name: V2 }}\n");
    assert_eq!(folder.text("in other"), ifs(&lines, &[a, b, c]));
}

#[test]
fn a_definition_replaces_a_reference_except_for_llvm_ifs() {
    let (reference, definition) = (
        "Name: f, Type: Func, Undefined: true",
        "Name: f, Type: Func",
    );
    let folder = pair(ifs("", &[reference]), ifs("", &[definition]));
    assert_eq!(folder.text("in other"), ifs("", &[definition]));
    assert_eq!(folder.text("other in"), ifs("", &[definition]));
    assert_eq!(
        folder.text("in other --llvm-compatible"),
        ifs("", &[reference])
    );
}

#[test]
fn a_conflict_between_libraries_names_both_values_and_files() {
    for (first, second, message) in [
        (
            "SoName: a\n",
            "SoName: b\n",
            "SoName is `a` in in, but `b` in other",
        ),
        ("SoName: a\n", "", "SoName is `a` in in, but none in other"),
        (
            "NeededLibs: [a, b]\n",
            "NeededLibs: [b, a]\n",
            "`a, b` in in, but `b, a` in other",
        ),
        (
            "Target: arm-linux\n",
            "Target: { Arch: ppc }\n",
            "`arm-linux` in in, but `Arch: ppc` in other",
        ),
        (
            "",
            "Target: arm-linux\n",
            "none in in, but `arm-linux` in other",
        ),
        (
            "ElfFlags: 1\n",
            "ElfFlags: 2\n",
            "`ElfFlags: 0x1` in in, but `ElfFlags: 0x2` in other",
        ),
        (
            "VersionDefinitions: [{ Name: V }]\n",
            "VersionDefinitions: [{ Name: V, Parents: [U] }]\n",
            "none in in, but `U` in other",
        ),
    ] {
        pair(ifs(first, &[]), ifs(second, &[])).refuses("in other --output-ifs=out", &[message]);
    }
}

#[test]
fn a_conflict_between_symbols_names_both_even_if_they_are_excluded() {
    for (second, message) in [
        (
            "Name: v, Type: TLS, Size: 0",
            "Type of `v` is `Object` in in, but `TLS` in other",
        ),
        (
            "Name: v, Type: Object, Size: 8",
            "Size of `v` is `0` in in, but `8` in other",
        ),
        (
            "Name: v, Type: Object",
            "Size of `v` is `0` in in, but none in other",
        ),
        (
            "Name: v, Type: Object, Size: 0, Protected: true",
            "Protected of `v` is none in in, but `true`",
        ),
    ] {
        let folder = pair(
            ifs("", &["Name: v, Type: Object, Size: 0"]),
            ifs("", &[second]),
        );
        folder.refuses("in other --exclude=v --output-ifs=out", &[message]);
    }
}

#[test]
fn elf_inputs_merge_by_the_same_rules() {
    let folder = Folder::with_input(fixture("libdemo.so")).with("other", fixture("every-key.ifs"));
    assert_eq!(folder.text("in in"), folder.text("in"));
    folder.run("other --output-elf=other.so");
    folder.refuses(
        "in other.so --output-ifs=out",
        &["libdemo.so.1", "libevery.so.1"],
    );
}
