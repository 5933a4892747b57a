//! The program in `dev/conformance/`, which prints the same on every target.

use std::fs;

use super::{Report, Target};
use crate::{Artifact, Build, Diagnostic, Package, Profile, repository};

/// The least and the most that the toolchain does to a program.
pub const PROFILES: [Profile; 2] = [Profile::Dev, Profile::FatLto];

/// Texts in the file that only an item with `used` holds.
pub const USED_ITEMS: [&str; 3] = [
    "used static in the library",
    "used function in the library",
    "used static in the program",
];

/// Builds it. [`Target::run`] runs the result.
#[track_caller]
pub fn build(target: Target, profile: Profile) -> Artifact {
    configured(target, profile).build()
}

/// What rustc warns of when it builds it, which includes whatever the linker prints.
#[track_caller]
pub fn warnings(target: Target, profile: Profile) -> Vec<Diagnostic> {
    configured(target, profile).diagnostics("build")
}

fn configured(target: Target, profile: Profile) -> Build {
    let package = if target.is_library() {
        "dev/conformance/app-library"
    } else {
        "dev/conformance/app"
    };
    target.configure(Build::of_folder(package)).profile(profile)
}

/// Builds and runs it, and returns the file and what it printed.
#[track_caller]
pub fn run(target: Target, profile: Profile) -> (Artifact, Report) {
    let program = build(target, profile);
    let report = Report::parse(&target.run(&program));
    (program, report)
}

/// What it must print, as text.
pub fn expected_output() -> String {
    fs::read_to_string(repository().join("dev/conformance/expected.txt"))
        .expect("read expected.txt")
}

/// What it must print.
pub fn expected() -> Report {
    Report::parse(&expected_output())
}

/// Another program on the same shell. `source` calls `shell::entry!`, and may use `shell::println!`.
pub fn on_shell(name: &str, source: &str) -> Package {
    let shell = repository().join("dev/conformance/shell");
    Package::bin(name, &format!("#![no_std]\n#![no_main]\n{source}"))
        .manifest(&format!("shell = {{ path = '{}' }}", shell.display()))
}

/// Splits its output into what init functions, `main` and fini functions print.
pub fn phases(output: &str) -> (&str, &str, &str) {
    let main = output.find("\nmain\n").expect("`main` announces itself") + 1;
    let (init, rest) = output.split_at(main);
    let (main, fini) =
        rest.split_at(rest.find("\nend of main\n").expect("and its end") + "\nend of main\n".len());
    (init, main, fini)
}
