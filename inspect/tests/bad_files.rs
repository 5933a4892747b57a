//! Each kind of unreadable file gets a message of its own.

mod support;

use std::fs;
use std::path::Path;

use linkage::format::MAGIC;
use linkage_inspect::{Error, Image};
use linkage_testkit::{CBuild, Run};
use support::{file_of, fixture, linkage, patched, refusal, replace};

/// Every command that reads sets gives the same message, after the file's name.
#[track_caller]
fn assert_refused(file: &Path, message: &str) {
    for (subcommand, arguments) in [
        ("list", &[][..]),
        ("dump", &["DEVICES"]),
        ("layout", &["DEVICES", "--json"]),
    ] {
        let printed = refusal(linkage(subcommand, file, arguments));
        assert!(
            printed.starts_with(&format!("error: {}: {message}", file.display())),
            "{printed}"
        );
    }
}

/// The first bytes of a descriptor of this version.
fn head(version: u8) -> Vec<u8> {
    [&MAGIC[..], &[version]].concat()
}

#[test]
fn missing() {
    assert_refused(&fixture("absent"), "there is no such file");
}

#[test]
fn folder() {
    assert_refused(&fixture("sample"), "cannot read the file: ");
}

#[test]
fn empty() {
    assert_refused(file_of(b"").path(), "the file is empty");
}

#[test]
fn not_a_binary() {
    assert_refused(
        &fixture("entries.json"),
        "this is not an ELF, PE or Mach-O binary",
    );
    let java_class = b"\xca\xfe\xba\xbe\0\0\0\x41 and so on, and so on";
    assert_refused(
        file_of(java_class).path(),
        "this is not an ELF, PE or Mach-O binary",
    );
}

#[test]
fn truncated() {
    let file = patched("x86_64-rela.so", |bytes| bytes.truncate(5000));
    assert_refused(
        file.path(),
        "the file is truncated: its headers describe more than its 5000 bytes",
    );
}

#[test]
fn truncated_anywhere_in_any_format() {
    for name in [
        "x86_64-rela.so",
        "cortex-m.elf",
        "x86_64-msvc.dll",
        "arm64-chained.dylib",
        "x86_64-opcodes.dylib",
    ] {
        let bytes = fs::read(fixture(name)).unwrap();
        // PE pads its last section to 512 bytes, which nothing reads.
        for len in (4..100).chain((100..bytes.len() - 512).step_by(97)) {
            let error = Image::parse(bytes[..len].to_vec(), None).err();
            assert!(
                matches!(error, Some(Error::Truncated { size }) if size == len),
                "{name}, {len}: {error:?}"
            );
        }
    }
}

#[test]
fn webassembly() {
    assert_refused(
        file_of(b"\0asm\x01\0\0\0").path(),
        "WebAssembly modules cannot be read",
    );
}

#[test]
fn not_linked() {
    let object = CBuild::new("int number = 1;").object();
    assert_refused(
        object.path(),
        "this is an object file, and sets exist only after linking",
    );
    assert_refused(
        file_of(b"!<arch>\n/               ").path(),
        "this is an archive, and sets exist only after linking",
    );
}

#[test]
fn without_sets() {
    let program = CBuild::new("int main(void) { return 0; }").program();
    assert!(
        refusal(linkage("dump", program.path(), &["TESTS"]))
            .ends_with(": the binary has no linkage sets\n")
    );
    let listed = linkage("list", program.path(), &[]).succeed();
    assert!(
        listed.stdout.is_empty() && listed.stderr.contains("the binary has no linkage sets"),
        "{listed}"
    );
}

/// The reader itself holds the bytes that start a descriptor.
#[test]
fn the_magic_bytes_alone_are_no_set() {
    let reader = env!("CARGO_BIN_EXE_linkage");
    assert!(
        Image::open(reader)
            .unwrap()
            .descriptor_candidates()
            .next()
            .is_some()
    );
    assert!(
        refusal(linkage("dump", reader, &["TESTS"]))
            .ends_with(": the binary has no linkage sets\n")
    );
}

#[test]
fn newer_format() {
    let file = patched("x86_64-rela.so", |bytes| replace(bytes, &head(1), &head(4)));
    assert_refused(
        file.path(),
        "the binary uses version 4 of linkage's format, and this reader knows version 3; update",
    );

    let file = patched("x86_64-rela.so", |bytes| {
        replace(bytes, b"linkage1 weak", b"linkage7 weak")
    });
    assert!(
        refusal(linkage("list", file.path(), &[])).contains("uses version 7 of linkage's format")
    );
}

#[test]
fn damaged() {
    let file = patched("x86_64-rela.so", |bytes| {
        replace(bytes, b"sample::EMPTY", b"sample::\xffMPTY")
    });
    assert_refused(file.path(), "the binary is damaged: the name at 0x");
}

#[test]
fn a_damaged_entry_prints_nothing() {
    let file = patched("x86_64-rela.so", |bytes| {
        replace(bytes, b"says ", b"say\xff ")
    });
    for arguments in [&["COMMANDS"][..], &["COMMANDS", "--json"]] {
        assert!(refusal(linkage("dump", file.path(), arguments)).contains("is not UTF-8"));
    }
}

/// Microsoft's incremental linker adds zeros to a set's section, and so more bytes than the tally accounts for.
#[test]
fn padded_by_msvc() {
    let original = Image::open(fixture("x86_64-msvc.dll")).unwrap();
    let tally = original
        .dump_section(".lktally")
        .unwrap()
        .remove(0)
        .contents
        .bytes;
    let file = patched("x86_64-msvc.dll", |bytes| {
        replace(bytes, &tally, &vec![0; tally.len()])
    });
    let complaint = "`sample::DEVICES` cannot be read: the linker padded its section; link with /INCREMENTAL:NO";
    assert!(refusal(linkage("dump", file.path(), &["DEVICES"])).contains(complaint));
    assert_eq!(
        support::json(linkage("dump", file.path(), &["EMPTY"])),
        serde_json::json!([])
    );
}
