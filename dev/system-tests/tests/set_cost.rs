//! A set costs what hand-written start and stop symbols cost.

use linkage_testkit::object::SectionKind;
use linkage_testkit::{Artifact, Binary, Build, Linker, Package, Profile};

/// A program that sums a set of `entries` numbers, and counts the allocations that this takes.
fn program(entries: u64, linker: Linker) -> Artifact {
    let mut source = include_str!("fixtures/counting_allocator.rs").to_owned();
    for number in 1..=entries {
        source += &if number % 2 == 0 {
            format!("linkage::submit!(NUMBERS, {number});\n")
        } else {
            format!("#[linkage::entry(NUMBERS)] static NUMBER_{number}: u64 = {number};\n")
        };
    }
    Build::new(&Package::bin("app", &source))
        .profile(Profile::Release)
        .linker(linker)
        .build()
}

fn loaded_bytes(binary: &Binary) -> u64 {
    let loaded = binary
        .sections()
        .into_iter()
        .filter(|section| section.addresses.start != 0);
    // lld pads the relocated part of a program to a whole page.
    let contents = loaded.filter(|section| section.name != ".relro_padding");
    contents
        .map(|section| section.addresses.end - section.addresses.start)
        .sum()
}

fn start_up_tables(binary: &Binary) -> Vec<(String, usize)> {
    let is_table =
        |name: &str| [".preinit_array", ".init_array", ".fini_array", ".ctors"].contains(&name);
    let tables = binary
        .sections()
        .into_iter()
        .filter(|section| is_table(&section.name));
    tables
        .map(|section| (section.name, section.bytes.len()))
        .collect()
}

#[test]
fn reading_a_set_allocates_nothing() {
    for linker in Linker::ALL {
        assert_eq!(
            program(10, linker).run(),
            "sum 55, 0 allocations\n",
            "{linker:?}"
        );
    }
}

#[test]
fn a_set_adds_no_code_before_or_after_main() {
    let plain = Package::bin("plain", "fn main() {}").without_linkage();
    let plain = Build::new(&plain)
        .profile(Profile::Release)
        .linker(Linker::Lld)
        .build();
    let expected = start_up_tables(&plain.binary());

    assert!(!expected.is_empty());
    assert_eq!(
        start_up_tables(&program(10, Linker::Lld).binary()),
        expected
    );
}

#[test]
fn an_entry_adds_its_own_bytes_and_no_others() {
    let [few, many] = [8, 208].map(|entries| program(entries, Linker::Lld).binary());
    assert_eq!(
        loaded_bytes(&many) - loaded_bytes(&few),
        200 * size_of::<u64>() as u64
    );
}

#[test]
fn constant_entries_lie_side_by_side_in_read_only_memory() {
    for linker in Linker::ALL {
        let sections = program(3, linker).binary().sections();
        let mut sections = sections
            .iter()
            .filter(|section| section.name.starts_with("linkage_"));
        let entries = sections
            .find(|section| section.bytes.len() == 24)
            .expect("a section of three entries");

        let mut numbers: Vec<_> = entries
            .bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u64::from_ne_bytes)
            .collect();
        numbers.sort_unstable();
        assert_eq!(numbers, [1, 2, 3], "{linker:?}");
        assert_eq!(entries.kind, SectionKind::ReadOnlyData, "{linker:?}");
    }
}
