//! Reading and writing IFS text.

use linkage_inspect::text::is_hazardous;

use crate::support::{Folder, HEADER, assert_refused, fixture, ifs, rewritten, text_fixture};

/// These files are a stored format. Add new ones, and never change these.
#[test]
fn stored_text_is_read_and_written_back_unchanged() {
    for name in ["every-key.ifs", "libdemo.ifs"] {
        assert_eq!(rewritten(fixture(name)), text_fixture(name));
    }
}

#[test]
fn the_proposed_spelling_is_read() {
    let expected = ifs(
        "SoName:          libold.so\n\
         Target:          { ObjectFormat: ELF, Arch: AArch64, Endianness: little, BitWidth: 64 }\n\
         NeededLibs:\n  - libc.so.6\n",
        &[
            "Name: data, Type: Object, Size: 16",
            "Name: marker, Type: NoType",
        ],
    );
    assert_eq!(rewritten(fixture("proposed.ifs")), expected);
}

#[test]
fn older_formats_are_refused_by_name() {
    for tag in ["!tapi-tbe", "!experimental-ifs-v2"] {
        assert_refused(
            format!("--- {tag}\nTbeVersion: 1.0\n"),
            &[tag, "older format"],
        );
    }
    for version in ["2.0", "3.1", "1.0", "30"] {
        assert_refused(
            ifs("", &[]).replace("3.0", version),
            &["line 2", version, "3.0"],
        );
    }
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let clean = text_fixture("every-key.ifs");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        let text = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(to_bytes).collect()
    };
    let variants: [Vec<u8>; 10] = [
        clean.replace('\n', "\r\n").into(),
        format!("\u{feff}{clean}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        format!("# Reviewed.\n\n{}", clean.replace('\n', "  # remark\n\n")).into(),
        clean.replace("...\n", "").into(),
        clean.replace("\n...\n", "").into(),
        clean.replace("\n  - ", "\n- ").into(),
        clean.replace("3.0", "'3'").replace("true", "True").into(),
        clean
            .replace("Size: 8", "Size: 010")
            .replace("Size: 16", "Size: 0x10")
            .into(),
    ];
    for (index, variant) in variants.iter().enumerate() {
        let finished = Folder::with_input(variant).run("in --output-ifs=-");
        assert_eq!(
            (&*finished.stdout, &*finished.stderr),
            (&*clean, ""),
            "variant {index}"
        );
    }
}

#[test]
fn block_style_and_another_key_order_give_the_same_result() {
    let block = "--- !ifs-v1
Symbols:
  - Size: 4
    Type: Object
    Name: \"z\"
  - Type: Func
    Warning: >-
      going
      away
    Name: a
NeededLibs: [libc.so.6]
Target:
  BitWidth: 32
  Arch: ARM
IfsVersion: 3.0.0
";
    let expected = ifs(
        "Target:          { Arch: arm, BitWidth: 32 }\nNeededLibs:\n  - libc.so.6\n",
        &[
            "Name: a, Type: Func, Warning: going away",
            "Name: z, Type: Object, Size: 4",
        ],
    );
    assert_eq!(rewritten(block), expected);
}

#[test]
fn an_unknown_key_names_its_line_and_the_nearest_key() {
    for (right, wrong, line) in [
        ("SoName", "SONAME", 3),
        ("Endianness", "Endian", 4),
        ("NeededLibs", "NeededLibraries", 7),
        ("Parents", "Parent", 12),
        ("Weak", "week", 16),
        ("ReadOnly", "Readonly", 17),
    ] {
        let message =
            format!("in: line {line}: unknown key `{wrong}`; the nearest valid key is `{right}`");
        assert_refused(
            text_fixture("every-key.ifs").replace(right, wrong),
            &[&message],
        );
    }
}

#[test]
fn a_mistake_in_a_symbol_names_its_line() {
    for (symbol, message) in [
        ("Name: f", "`Type` is missing"),
        ("Type: Func", "`Name` is missing"),
        ("Name: , Type: Func", "expected a value"),
        ("Name: [f], Type: Func", "found a list"),
        ("Name: f, Weak, Type: Func", "expected a value"),
        ("Name: f, Type: Function", "nearest valid type is `Func`"),
        ("Name: f, Type: Func, Type: Func", "given twice"),
        ("Name: f, Type: Func, Size: 4", "has no `Size`"),
        ("Name: f, Type: Func, Weak: maybe", "true or false"),
        (
            "Name: f, Type: Func, Align: 4",
            "only for a defined `Object`",
        ),
        (
            "Name: f, Type: Func, Undefined: true, Version: V",
            "needs a `VersionFile`",
        ),
        ("Name: f /* old */, Type: Func", "starts with `#`"),
        ("Name: &a f, Type: Func, Warning: *a", "YAML alias"),
        ("Name: v, Type: Object, Size: -1", "found `-1`"),
        ("Name: v, Type: Object, Size: 09", "found `09`"),
        (
            "Name: v, Type: Object, Size: 18446744073709551616",
            "64-bit",
        ),
        ("Name: v, Type: Object, Align: 24", "power of two"),
        ("Name: v, Type: Object, Indirect: true", "only a `Func`"),
        ("Name: 'v, Type: Object", "invalid YAML"),
    ] {
        assert_refused(ifs("", &[symbol]), &["line 4", message]);
    }
}

#[test]
fn references_between_entries_are_checked() {
    let alias = "Name: b, Type: Object, AliasOf: a";
    assert_refused(ifs("", &[alias]), &["`AliasOf: a`"]);
    assert_refused(
        ifs("", &[alias, "Name: a, Type: Object, AliasOf: b"]),
        &["AliasOf"],
    );

    let versions = [
        "Name: f, Type: Func, Version: V1",
        "Name: f, Type: Func, Version: V2",
    ];
    assert_refused(ifs("", &versions), &["two default versions", "V1", "V2"]);
    let definitions = "VersionDefinitions:\n  - { Name: V1 }\n";
    assert_refused(
        ifs(definitions, &versions[1..]),
        &["`V2`", "not in VersionDefinitions"],
    );
    assert_eq!(
        rewritten(ifs("", &versions[..1])),
        ifs(definitions, &versions[..1])
    );
}

#[test]
fn other_files_are_refused() {
    assert_refused("", &["empty"]);
    assert_refused(HEADER, &["`Symbols` is missing"]);
    assert_refused("IfsVersion: 3.0\nSymbols: []\n", &["--- !ifs-v1"]);
    assert_refused(
        "/* GNU ld script */\nGROUP ( libc.so.6 )\n",
        &["neither an ELF file nor IFS"],
    );
    assert_refused([0x9c; 4096], &["neither an ELF file nor IFS"]);
    assert_refused("!<arch>\n/               0", &["Archive"]);
    assert_refused(
        [HEADER.as_bytes(), b"SoName: caf\xe9\nSymbols: []"].concat(),
        &["line 3", "UTF-8"],
    );
    assert_refused(
        format!("{HEADER}Symbols: {}", "[".repeat(100_000)),
        &["line 3"],
    );
}

#[test]
fn a_second_document_is_passed_over_with_a_warning() {
    let first = ifs("", &["Name: a, Type: Func"]);
    let both = first.clone() + &ifs("", &["Name: b, Type: Func"]);
    let finished = Folder::with_input(both).run("in --output-ifs=-");
    assert_eq!(finished.stdout, first);
    assert!(
        finished.stderr.contains("only the first YAML document"),
        "{finished}"
    );
}

#[test]
fn what_llvm_ifs_writes_but_cannot_read_is_read() {
    let written = [
        "Name: a,b, Type: Func, Warning: use c,  not this",
        "Name: memcpy, Type: Unknown, Size: 9",
    ];
    let meant = [
        "Name: 'a,b', Type: Func, Warning: 'use c,  not this'",
        "Name: memcpy, Type: Func, Indirect: true",
    ];
    assert_eq!(rewritten(ifs("", &written)), ifs("", &meant));
}

#[test]
fn any_name_survives_and_stays_text() {
    let characters = (1..0x180).chain([0x2028, 0x202e, 0xfeff, 0xffff, 0x1f600]);
    let mut names: Vec<_> = characters
        .flat_map(|code| [format!("\\U{code:08x}"), format!("a\\U{code:08x} b")])
        .collect();
    names.extend(["", "null", "true", "1e3", "0x1f", "a #b", "- a", "a /* b"].map(String::from));
    let symbols: Vec<_> = names
        .iter()
        .map(|name| format!("Name: \"{name}\", Type: Func"))
        .collect();
    let symbols: Vec<_> = symbols.iter().map(String::as_str).collect();
    let folder = Folder::with_input(ifs("Target: x86_64-linux-gnu\n", &symbols));

    folder.run("in --output-elf=direct --output-ifs=text");
    folder.run("text --output-elf=through-text");
    assert!(folder.read("direct") == folder.read("through-text"));
    let text = folder.text("direct");
    assert_eq!(text.matches("Type: Func").count(), names.len());
    assert!(!text.replace('\n', "").contains(is_hazardous));
}

/// A comment on its line keeps `Symbols` from the short cut for one symbol on each line.
#[test]
fn the_short_cut_reads_what_the_yaml_parser_does() {
    use linkage_inspect::stub::{Dialect, Input, Interface};

    let read = |text: &str| {
        let (input, mut warnings) = (
            Input {
                name: "in",
                bytes: text.as_bytes(),
                format: None,
            },
            Vec::new(),
        );
        let read = Interface::read(&[input], Dialect::Full, &mut warnings);
        (
            read.map(|interface| interface.to_ifs(Dialect::Full)),
            warnings,
        )
    };
    let original = crate::support::text_fixture("every-key.ifs");
    let start = original.find("Symbols:\n").unwrap() + "Symbols:\n".len();
    let pieces = [
        " ", ",", ", ", ": ", "#", " #", "'", "\"", "{", " }", "\n", "\r", "\t", "-", "...", "~",
        "null", "&a ", "!", "x", "\0", "\u{feff}",
    ];
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..2000 {
        let mut text = original.clone();
        let at = random.usize(start..=text.len());
        let end = (at + random.usize(0..3)).min(text.len());
        if text.is_char_boundary(at) && text.is_char_boundary(end) {
            text.replace_range(at..end, pieces[random.usize(..pieces.len())]);
        }
        let quickly = read(&text);
        assert_eq!(
            quickly,
            read(&text.replacen("Symbols:\n", "Symbols: #\n", 1)),
            "{text}"
        );
        accepted += usize::from(quickly.0.is_ok());
    }
    assert!((100..1900).contains(&accepted), "{accepted}");
}
