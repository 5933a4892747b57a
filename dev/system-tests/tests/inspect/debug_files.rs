//! Debug information that was split off a binary is refused by name.

use std::process::Command;

use linkage_testkit::targets::Target;
use linkage_testkit::{Artifact, Build, Package, Run};

use crate::support::{linkage, objcopy};

#[track_caller]
fn assert_refused(file: &Artifact, commands: &[&[&str]]) {
    for command in commands {
        linkage(command[0], file, &command[1..])
            .finish()
            .assert_tool_error("holds only debug information");
    }
}

#[test]
fn whichever_tool_split_it_off() {
    let package = Package::cdylib(
        "split",
        "#[linkage::set] static NUMBERS: linkage::Set<u8>; linkage::submit!(NUMBERS, 1);",
    );
    let readers: [&[&str]; 4] = [
        &["check"],
        &["list"],
        &["dump", "--section", ".text"],
        &["layout", "NUMBERS"],
    ];
    let split = |tool: &str, library: &Artifact| {
        let file = Artifact::named("split.debug");
        Command::new(tool)
            .arg("--only-keep-debug")
            .args([library.path(), file.path()])
            .succeed();
        file
    };

    let library = Build::new(&package).build();
    for file in [
        split("objcopy", &library),
        objcopy(&library, "--only-keep-debug"),
    ] {
        assert_refused(&file, &readers);
        assert_refused(&file, &[&["stub", "--output-ifs=-"]]);
    }
    let library = Target::WindowsGnuDll
        .configure(Build::new(&package))
        .build();
    assert_refused(&split("x86_64-w64-mingw32-objcopy", &library), &readers);

    let library =
        linkage_testkit::repository().join("inspect/tests/fixtures/v1/arm64-chained.dylib");
    let file = Artifact::named("split.dwarf");
    Command::new("dsymutil-19")
        .arg("--flat")
        .arg(library)
        .arg("-o")
        .arg(file.path())
        .succeed();
    assert_refused(&file, &readers);
}
