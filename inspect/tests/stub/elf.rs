//! Reading ELF libraries and writing ELF stubs.

use linkage_testkit::object::read::elf::{ElfFile64, FileHeader};
use linkage_testkit::object::{self, Endianness, Object, ObjectSymbol};

use crate::support::{Folder, assert_refused, fixture, ifs, rewritten, text_fixture};

#[test]
fn a_library_gives_its_stored_text() {
    assert_eq!(
        rewritten(fixture("libdemo.so")),
        text_fixture("libdemo.ifs")
    );
}

#[test]
fn a_stub_is_the_same_directly_and_through_text_and_reads_back() {
    let folder = Folder::with_input(fixture("libdemo.so"));
    folder.run("in --output-elf=direct --output-ifs=text");
    folder.run("text --output-elf=through-text");
    assert!(folder.read("direct") == folder.read("through-text"));
    assert_eq!(folder.text("direct"), text_fixture("libdemo.ifs"));
}

#[test]
fn every_key_survives_in_both_classes_and_byte_orders() {
    for (order, width) in [
        ("little", "32"),
        ("little", "64"),
        ("big", "32"),
        ("big", "64"),
    ] {
        let target = format!("Endianness: {order}, BitWidth: {width}");
        let text =
            text_fixture("every-key.ifs").replace("Endianness: little, BitWidth: 64", &target);
        let folder = Folder::with_input(&text);
        folder.run("in --output-elf=stub");

        let stub = folder.read("stub");
        let file = object::File::parse(&*stub).unwrap();
        assert_eq!(
            (file.is_little_endian(), file.is_64()),
            (order == "little", width == "64")
        );
        let address = |name| {
            file.dynamic_symbols()
                .find(|it| it.name() == Ok(name))
                .unwrap()
                .address()
        };
        assert_eq!(address("alias"), address("data"));
        assert_eq!(address("data") % 64, 0);
        assert_ne!(address("guarded"), address("inline"));
        assert!(file.section_by_name(".gnu.warning.old").is_some());
        assert_eq!(
            folder.text("stub"),
            text.replace(", Warning: 'going away, use f'", "")
        );
    }
}

#[test]
fn a_triple_sets_the_machine_and_its_abi_flags() {
    for (triple, fields, flags) in [
        (
            "x86_64-unknown-linux-gnu",
            "x86_64, Endianness: little, BitWidth: 64",
            "",
        ),
        (
            "x86_64-linux-gnux32",
            "x86_64, Endianness: little, BitWidth: 32",
            "",
        ),
        (
            "i686-linux-gnu",
            "'386', Endianness: little, BitWidth: 32",
            "",
        ),
        (
            "aarch64-linux-android21",
            "AArch64, Endianness: little, BitWidth: 64",
            "",
        ),
        (
            "aarch64_be-linux-gnu",
            "AArch64, Endianness: big, BitWidth: 64",
            "",
        ),
        (
            "armv7-linux-gnueabihf",
            "arm, Endianness: little, BitWidth: 32",
            "0x5000400",
        ),
        (
            "arm-linux-gnueabi",
            "arm, Endianness: little, BitWidth: 32",
            "0x5000200",
        ),
        (
            "powerpc-linux-gnu",
            "ppc, Endianness: big, BitWidth: 32",
            "",
        ),
        (
            "powerpc64le-linux-gnu",
            "ppc64, Endianness: little, BitWidth: 64",
            "0x2",
        ),
        (
            "riscv64-linux-gnu",
            "riscv, Endianness: little, BitWidth: 64",
            "0x5",
        ),
        (
            "mipsel-linux-gnu",
            "mips, Endianness: little, BitWidth: 32",
            "0x70001006",
        ),
        ("s390x-ibm-linux", "s390, Endianness: big, BitWidth: 64", ""),
        (
            "loongarch64-linux-gnu",
            "loongarch, Endianness: little, BitWidth: 64",
            "0x43",
        ),
    ] {
        let folder = Folder::with_input(ifs("", &[]));
        folder.run(&format!("in --target={triple} --output-elf=stub"));
        let mut lines = format!("Target:          {{ ObjectFormat: ELF, Arch: {fields} }}\n");
        if !flags.is_empty() {
            lines += &format!("ElfFlags:        {flags}\n");
        }
        assert_eq!(folder.text("stub"), ifs(&lines, &[]), "{triple}");
    }
}

/// The library with its section headers gone, as `sstrip` leaves it.
fn without_sections(mut library: Vec<u8>) -> Vec<u8> {
    let header = *ElfFile64::<Endianness>::parse(&*library)
        .unwrap()
        .elf_header();
    library.truncate(header.e_shoff(Endianness::Little) as usize);
    library[0x28..0x30].fill(0); // e_shoff
    library[0x3c..0x40].fill(0); // e_shnum and e_shstrndx
    library
}

#[test]
fn section_headers_are_not_needed() {
    let folder = Folder::with_input(without_sections(fixture("libdemo.so")))
        .with("expected", fixture("libdemo.ifs"));
    assert!(
        folder
            .run("--check expected in")
            .stdout
            .ends_with("The interface matches expected.\n")
    );
}

#[test]
fn elf_files_that_are_not_whole_libraries_are_refused() {
    let library = fixture("libdemo.so");
    for length in [4, 40, 100, 2000, library.len() - 1] {
        assert_refused(&library[..length], &["damaged ELF file"]);
    }
    let mut object = library.clone();
    object[16] = 1; // e_type
    assert_refused(object, &["relocatable object"]);

    let mut without_segments = without_sections(library.clone());
    without_segments[0x38] = 0; // e_phnum
    assert_refused(without_segments, &["not a shared library"]);

    let mut latin1 = library.clone();
    latin1[library.windows(6).position(|it| it == b"greet\0").unwrap()] = 0xe9;
    assert_refused(latin1, &[r"`\xe9reet` is not UTF-8"]);
}

#[test]
fn names_that_add_up_past_the_limit_are_refused() {
    let version = "V".repeat(1 << 20);
    let symbols: Vec<_> = (0..300)
        .map(|index| format!("Name: f{index}, Type: Func"))
        .collect();
    let symbols: Vec<_> = symbols.iter().map(String::as_str).collect();
    let lines = format!("Target: x86_64-linux-gnu\nVersionDefinitions: [{{ Name: {version} }}]\n");
    let folder = Folder::with_input(ifs(&lines, &symbols).replacen(
        "Func",
        "Func, DefaultVersion: false",
        1,
    ));
    folder.run("in --output-elf=stub");

    // Give every symbol the long version.
    let mut stub = folder.read("stub");
    let file = object::File::parse(&*stub).unwrap();
    let section = file.section_by_name(".gnu.version").unwrap();
    let (start, size) = object::ObjectSection::file_range(&section).unwrap();
    for entry in stub[start as usize..][..size as usize].chunks_mut(2) {
        entry.copy_from_slice(&2u16.to_le_bytes());
    }
    assert_refused(stub, &["limit of 256 MiB"]);
}

#[test]
fn what_elf_cannot_hold_is_refused() {
    let refuses = |target: &str, symbols: &[&str], message| {
        Folder::with_input(ifs("", symbols))
            .refuses(&format!("in {target} --output-elf=stub"), &[message]);
    };
    refuses("--arch=arm", &[], "lacks Endianness, BitWidth");
    refuses("--target=wasm32-wasip1", &[], "no known ELF machine");
    refuses(
        "--target=i686-linux",
        &["Name: v, Type: Object, Size: 0x100000000"],
        "address space",
    );
    refuses(
        "--target=i686-linux",
        &["Name: v, Type: NoType, Absolute: 0x100000000"],
        "32 bits",
    );
    refuses(
        "--target=x86_64-linux",
        &["Name: v, Type: Object, Size: 0xffffffffffffffff"],
        "address space",
    );
    refuses(
        "--target=x86_64-linux",
        &[r#"Name: "a\0b", Type: Func"#],
        "zero byte",
    );
}

#[test]
fn a_vast_variable_takes_no_room_in_the_stub() {
    let folder = Folder::with_input(ifs(
        "",
        &["Name: v, Type: Object, Size: 0x10000000000, Align: 0x40000000"],
    ));
    folder.run("in --target=x86_64-linux --output-elf=stub");
    assert!(folder.read("stub").len() < 1024);
    assert!(
        folder
            .text("stub")
            .contains("Size: 1099511627776, Align: 1073741824")
    );
}

#[test]
fn too_many_segments_or_versions_are_refused() {
    let mut library = fixture("libdemo.so");
    library[0x38..0x3a].copy_from_slice(&1025u16.to_le_bytes()); // e_phnum
    library.resize(1 << 16, 0);
    assert_refused(library, &["limit of 1024 segments"]);

    let versions: String = (0..32767)
        .map(|index| format!("- Name: V{index}\n"))
        .collect();
    let folder = Folder::with_input(ifs(&format!("VersionDefinitions:\n{versions}"), &[]));
    folder.refuses(
        "in --target=x86_64-linux --output-elf=stub",
        &["room for 32766"],
    );
}

#[test]
fn thread_local_offsets_lie_below_every_address() {
    let symbols = [
        "Name: a, Type: TLS, Size: 0x8000",
        "Name: b, Type: TLS, Size: 4",
        "Name: v, Type: Object, Size: 4",
    ];
    let folder = Folder::with_input(ifs("", &symbols));
    folder.run("in --target=x86_64-linux --output-elf=stub");
    let stub = folder.read("stub");
    let file = object::File::parse(&*stub).unwrap();
    let values: Vec<_> = file.dynamic_symbols().map(|it| it.address()).collect();
    assert!(
        values[..2] == [0, 0x8000] && values[2] >= 0x8004,
        "{values:x?}"
    );
}
