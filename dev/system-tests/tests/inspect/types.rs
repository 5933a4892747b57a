//! Descriptions are right where sizes, alignments, byte order and the compiler differ from this machine's.

use linkage_inspect::Image;
use linkage_testkit::targets::{Target, conformance};
use linkage_testkit::{Build, Profile};

const TYPES: &str = include_str!("../../../../inspect/tests/fixtures/types.rs");
const MAIN: &str = r#"
    mod types;
    shell::entry!(main);
    fn main() {
        types::print(&mut |line| shell::println!("{line}"));
    }
"#;

#[track_caller]
fn assert_reads_as_printed(target: Target, profile: Profile) {
    let package = conformance::on_shell("described", MAIN).file("src/types.rs", TYPES);
    let program = target
        .configure(Build::new(&package))
        .profile(profile)
        .build();
    let printed = target.run(&program);
    let printed: Vec<_> = printed
        .lines()
        .map(|line| line.split_once(' ').unwrap())
        .collect();
    assert!(printed.len() > 60);

    let image = Image::open(program.path()).unwrap();
    let catalog = image.catalog().unwrap();
    for lines in printed.chunk_by(|one, other| one.0 == other.0) {
        let (set, _) = lines[0];
        let contents = catalog.find(set).unwrap().contents(&image).unwrap();
        let read: Vec<_> = contents
            .entries()
            .map(|entry| entry.unwrap().value.to_string())
            .collect();
        assert_eq!(
            read,
            Vec::from_iter(lines.iter().map(|line| line.1)),
            "{set}"
        );
    }
}

#[test]
fn big_endian_and_32_bit() {
    assert_reads_as_printed(Target::PowerPcLinux, Profile::Dev);
}

/// C's enums are one byte here.
#[test]
fn firmware() {
    assert_reads_as_printed(Target::CortexM3, Profile::FatLto);
}

#[test]
fn windows() {
    assert_reads_as_printed(Target::WindowsGnu, Profile::Dev);
}

#[test]
fn oldest_rust() {
    assert_reads_as_printed(Target::NativeMsrv, Profile::Dev);
}
