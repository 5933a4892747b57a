//! `section` puts each kind of item in the named section of the linked file.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use linkage_testkit::{Binary, Build, Package, Profile};

/// A section as the attribute spells it and as the linked file does.
struct SectionName {
    in_source: String,
    in_file: String,
}

impl SectionName {
    /// `name` has at most seven bytes, as a Windows image keeps only eight.
    fn new(mach_o_segment: &str, name: &str) -> Self {
        if cfg!(target_vendor = "apple") {
            Self {
                in_source: format!("{mach_o_segment},__{name}"),
                in_file: format!("__{name}"),
            }
        } else {
            Self {
                in_source: format!(".{name}"),
                in_file: format!(".{name}"),
            }
        }
    }
}

static CODE: LazyLock<SectionName> = LazyLock::new(|| SectionName::new("__TEXT", "my_code"));
static READ_ONLY: LazyLock<SectionName> = LazyLock::new(|| SectionName::new("__DATA", "my_ro"));
static WRITABLE: LazyLock<SectionName> = LazyLock::new(|| SectionName::new("__DATA", "my_rw"));

/// The fixture in one profile, and the address of each of its items in the file.
struct Program {
    profile: Profile,
    binary: Binary,
    addresses: BTreeMap<String, u64>,
}

impl Program {
    fn build(profile: Profile) -> Self {
        let source = include_str!("fixtures/placement.rs")
            .replace("CODE_SECTION", &CODE.in_source)
            .replace("READ_ONLY_SECTION", &READ_ONLY.in_source)
            .replace("WRITABLE_SECTION", &WRITABLE.in_source);
        let program = Build::new(&Package::bin("placement", &source))
            .profile(profile)
            .build();
        let binary = program.binary();

        // Not every format keeps symbols, so items are found by their distance from known bytes.
        let anchor = address_of(&binary, b"placement anchor");
        let address = |line: &str| {
            let (item, distance) = line.split_once(' ').unwrap();
            (
                item.to_owned(),
                anchor.wrapping_add_signed(distance.parse().unwrap()),
            )
        };
        Self {
            profile,
            addresses: program.run().lines().map(address).collect(),
            binary,
        }
    }

    fn items_in(&self, section: &SectionName) -> Vec<&str> {
        let section = self
            .binary
            .section(&section.in_file)
            .expect("the section is in the file");
        let inside = self
            .addresses
            .iter()
            .filter(|(_, address)| section.addresses.contains(address));
        inside.map(|(item, _)| item.as_str()).collect()
    }

    fn bytes_of(&self, item: &str, size: u64) -> &[u8] {
        self.binary
            .bytes_at(self.addresses[item], size)
            .expect("the item has bytes in the file")
    }
}

fn address_of(binary: &Binary, needle: &[u8]) -> u64 {
    let found = binary.sections().into_iter().find_map(|section| {
        let offset = section
            .bytes
            .windows(needle.len())
            .position(|bytes| bytes == needle)?;
        Some(section.addresses.start + offset as u64)
    });
    found.expect("the anchor is in the file")
}

static PROGRAMS: LazyLock<[Program; 2]> =
    LazyLock::new(|| [Profile::Dev, Profile::Release].map(Program::build));

#[test]
fn statics_lie_in_their_sections_with_their_initial_bytes() {
    for program in &*PROGRAMS {
        assert_eq!(
            program.items_in(&READ_ONLY),
            ["CONSTANT"],
            "{:?}",
            program.profile
        );
        assert_eq!(
            program.items_in(&WRITABLE),
            ["ATOMIC", "MUTABLE"],
            "{:?}",
            program.profile
        );
        assert_eq!(program.bytes_of("CONSTANT", 4), [1, 2, 3, 4]);
        assert_eq!(program.bytes_of("MUTABLE", 4), [5, 6, 7, 8]);
        assert_eq!(program.bytes_of("ATOMIC", 1), [9]);
    }
}

#[test]
fn marked_functions_of_every_kind_lie_in_their_section_and_nothing_inherits_it() {
    let marked = [
        "associated",
        "constant",
        "foreign_abi",
        "free",
        "method",
        "nested",
        "outer",
        "poll",
        "probe",
        "section_only",
        "text",
        "with_lifetimes",
    ];
    for program in &*PROGRAMS {
        assert_eq!(program.items_in(&CODE), marked, "{:?}", program.profile);
    }
}
