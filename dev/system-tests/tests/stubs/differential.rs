//! `--llvm-compatible` writes llvm-ifs 19's text, and each tool reads what the other writes.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use linkage_testkit::{Artifact, Run};

use crate::support::{AARCH64, Machine, POWERPC, fixture, linkage_stub, llvm_ifs, option, stub_by};

fn compatible() -> Command {
    let mut command = linkage_stub();
    command.arg("--llvm-compatible");
    command
}

#[track_caller]
fn text_by(mut tool: Command, input: &Path) -> String {
    tool.arg(input).arg("--output-ifs=-").succeed().stdout
}

#[track_caller]
fn assert_same_text(ours: &str, theirs: &str, context: impl std::fmt::Debug) {
    let difference = ours
        .lines()
        .zip(theirs.lines())
        .find(|(ours, theirs)| ours != theirs);
    assert!(ours == theirs, "{context:?}: {difference:#?}");
}

/// The shared libraries in the folder of each machine's libc.
fn system_libraries() -> Vec<PathBuf> {
    let is_library = |path: &PathBuf| {
        let mut magic = [0; 4];
        path.file_name().unwrap().to_string_lossy().contains(".so")
            && path.symlink_metadata().unwrap().is_file()
            && File::open(path).unwrap().read_exact(&mut magic).is_ok()
            && magic == *b"\x7fELF"
    };
    let in_folder = |machine: Machine| {
        fs::read_dir(machine.system_file("libc.so.6").parent().unwrap()).unwrap()
    };
    let entries = [Machine::Host, AARCH64, POWERPC]
        .into_iter()
        .flat_map(in_folder);
    entries
        .map(|entry| entry.unwrap().path())
        .filter(is_library)
        .collect()
}

/// Returns whether llvm-ifs's text was there to compare with.
fn check_library(library: &Path) -> bool {
    let text = Artifact::named("library.ifs");
    let stub = text.folder().join("stub.so");
    let outputs = [
        option("output-ifs", text.path()),
        option("output-elf", &stub),
    ];
    linkage_stub().arg(library).args(outputs).succeed();
    let full = fs::read_to_string(text.path()).unwrap();
    assert_same_text(&text_by(linkage_stub(), &stub), &full, library);

    let theirs = llvm_ifs().arg(library).arg("--output-ifs=-").finish();
    let ours = text_by(compatible(), library);
    if theirs.status.success() {
        fs::write(text.path(), &theirs.stdout).unwrap();
        assert_same_text(&text_by(compatible(), text.path()), &ours, library);
        if ours == theirs.stdout {
            return true;
        }
        let reread = llvm_ifs().arg(text.path()).arg("--output-ifs=-").finish();
        assert!(!reread.status.success(), "our text of {library:?} differs");
    }
    // llvm-ifs made nothing that it can use, but it reads ours.
    fs::write(text.path(), &ours).unwrap();
    assert_same_text(&text_by(llvm_ifs(), text.path()), &ours, library);
    false
}

#[test]
fn every_system_library() {
    let libraries = system_libraries();
    let count_in_half = |half| {
        libraries
            .iter()
            .skip(half)
            .step_by(2)
            .filter(|it| check_library(it))
            .count()
    };
    let compared = thread::scope(|scope| {
        let other = scope.spawn(|| count_in_half(1));
        count_in_half(0) + other.join().unwrap()
    });
    println!(
        "{compared} of {} libraries were compared byte for byte",
        libraries.len()
    );
    assert!(
        compared >= 100 && compared * 10 >= libraries.len() * 9,
        "{compared} of {}",
        libraries.len()
    );
}

#[test]
fn each_reads_the_other_s_stubs() {
    let library = Machine::Host.system_file("libstdc++.so.6");
    let expected = text_by(llvm_ifs(), &library);
    let (theirs, ours) = (
        stub_by(llvm_ifs(), &library),
        stub_by(linkage_stub(), &library),
    );
    assert_same_text(
        &text_by(linkage_stub(), theirs.path()),
        &expected,
        "their stub",
    );
    assert_same_text(&text_by(llvm_ifs(), ours.path()), &expected, "our stub");
}

#[track_caller]
fn assert_same_output(inputs: &[&Path], options: &str) {
    let [ours, theirs] = [compatible(), llvm_ifs()].map(|mut tool| {
        tool.args(inputs)
            .args(options.split_whitespace())
            .succeed()
            .stdout
    });
    assert_same_text(&ours, &theirs, (inputs, options));
}

fn document(lines: &str, symbols: impl IntoIterator<Item = String>) -> Artifact {
    let symbols: String = symbols
        .into_iter()
        .map(|it| format!("  - {{ {it} }}\n"))
        .collect();
    let file = Artifact::named("input.ifs");
    fs::write(
        file.path(),
        format!("--- !ifs-v1\nIfsVersion: 3.0\n{lines}Symbols:\n{symbols}...\n"),
    )
    .unwrap();
    file
}

#[test]
fn options_mean_the_same() {
    let library = Machine::Host.system_file("libz.so");
    let text = fixture("every-key.llvm.ifs");
    let triple = document("Target: x86_64-linux-gnu\n", []);
    for options in [
        "--strip-ifs-arch",
        "--strip-ifs-endianness --strip-ifs-bitwidth",
        "--strip-ifs-arch --strip-ifs-endianness --strip-ifs-bitwidth",
        "--strip-ifs-target",
        "--strip-undefined --strip-needed",
        "--strip-size",
        "--soname=a --soname=lib,b.so",
        "--exclude=*flate* --exclude=[^a-f]??? --exclude=[!a-y]* --exclude=\\data --exclude={f}",
        "--endianness=little --bitwidth=64",
        "--hint-ifs-target=x86_64-pc-linux",
        "--hint-ifs-target=x86_64-pc-linux --strip-ifs-target",
        "--write-if-changed --input=ignored",
    ] {
        for input in [&library, &text, triple.path()] {
            // The warning of `old` has a comma, which llvm-ifs would leave bare.
            assert_same_output(&[input], &format!("{options} --exclude=old --output-ifs=-"));
        }
    }
    let open = document("", []);
    assert_same_output(&[open.path()], "--arch=aarch64 --output-ifs=-");
    assert_same_output(&[&library], "--target=x86_64-linux-gnu --output-ifs=-");
    assert_same_output(&[&library], "--input-format=ELF --output-format=IFS -o -");
    assert_same_output(
        &[triple.path()],
        "--input-format=IFS --output-format=IFS --output=-",
    );
}

#[test]
fn files_merge_the_same() {
    let first = document(
        "SoName: a\nTarget: { Arch: arm }\n",
        [
            "Name: f, Type: Func, Undefined: true",
            "Name: v, Type: Object, Size: 4, Warning: one",
        ]
        .map(String::from),
    );
    let second = document(
        "SoName: a\n",
        [
            "Name: v, Type: Object, Size: 4, Weak: true, Warning: two",
            "Name: f, Type: Func",
            "Name: a, Type: NoType, Size: 0",
        ]
        .map(String::from),
    );
    assert_same_output(
        &[first.path(), second.path(), first.path()],
        "--output-ifs=-",
    );
}

#[test]
fn names_are_quoted_the_same() {
    let codes = (1..0x400)
        .chain(0x2000..0x2070)
        .chain([0x3000, 0xe000, 0xfeff, 0xfffd, 0x1f600, 0x10ffff]);
    let places = |code| [format!("\\U{code:08x}b"), format!("b\\U{code:08x}")];
    // llvm-ifs cannot read back a name with a comma after its start.
    let mut names: Vec<_> = codes
        .flat_map(places)
        .filter(|name| name != "b\\U0000002c")
        .collect();
    let words = "null NULL nULL ~ true False yes off 1 1. .5 . 1e5 1E-5 1e e5 .e5 1.e5 0x1F 0x 0o7 0o8 0b1 09 .inf .NaN inf 1_0 1.2.3 1-2 +1";
    names.extend(words.split(' ').chain([""]).map(String::from));
    let symbols = names
        .iter()
        .map(|name| format!("Name: \"{name}\", Type: Func"));
    assert_same_output(
        &[document("NeededLibs: ['a,b', c+]\n", symbols).path()],
        "--output-ifs=-",
    );
}

#[test]
fn machines_are_named_the_same() {
    let library = Artifact::named("library.so");
    let mut bytes =
        fs::read(stub_by(linkage_stub(), &fixture("every-key.llvm.ifs")).path()).unwrap();
    for machine in 1..=258u16 {
        bytes[18..20].copy_from_slice(&machine.to_le_bytes());
        fs::write(library.path(), &bytes).unwrap();
        let theirs = text_by(llvm_ifs(), library.path());
        let ours = text_by(compatible(), library.path()).replace(&format!("EM_{machine}"), "None");
        assert_same_text(&ours, &theirs, machine);
    }
}

#[test]
fn tbd_files_are_the_same() {
    let symbol = |index: usize| {
        let (name, weak, undefined) = (
            "_name".repeat(index % 7) + &"$".repeat(index % 2),
            index.is_multiple_of(3),
            index.is_multiple_of(5),
        );
        format!("Name: '{name}{index}', Type: Func, Weak: {weak}, Undefined: {undefined}")
    };
    let (full, empty) = (
        document("SoName: a\n", (0..200).map(symbol)),
        document("", []),
    );
    for triple in [
        "x86_64-apple-darwin",
        "arm64e-apple-ios14.0",
        "x86_64-apple-ios-macabi",
        "arm64-apple-tvos",
        "arm64_32-apple-watchos",
    ] {
        for input in [&full, &empty] {
            assert_same_output(
                &[input.path()],
                &format!("--target={triple} --output-tbd=-"),
            );
        }
    }
}
