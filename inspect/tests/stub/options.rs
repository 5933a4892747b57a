//! llvm-ifs's options. The system tests compare them with llvm-ifs itself.

use std::fs::File;

use linkage_testkit::Run;

use crate::support::{Folder, fixture, ifs, text_fixture};

fn demo() -> Folder {
    Folder::with_input(fixture("libdemo.so"))
}

#[test]
fn standard_input_is_the_default() {
    let folder = demo();
    for arguments in [
        "--output-ifs=-",
        "- --input-format=ELF --output-format=IFS -o -",
    ] {
        let finished = folder
            .command(arguments)
            .stdin(File::open(folder.path("in")).unwrap())
            .succeed();
        assert_eq!(finished.stdout, text_fixture("libdemo.ifs"));
    }
}

#[test]
fn misused_options_are_refused() {
    let folder = demo().with("text", fixture("libdemo.ifs"));
    for (arguments, message) in [
        ("in", "--output-ifs"),
        ("in --output-format=ELF", "--output <PATH>"),
        ("in -o a --output-ifs=b", "cannot be used with"),
        (
            "in --output-format=IFS -o a --output-elf=b",
            "cannot be used with",
        ),
        ("in --check text --output-ifs=a", "cannot be used with"),
        ("in --json --output-ifs=a", "cannot be used with"),
        ("in --output-ifs=a --output-elf=a", "cannot share"),
        (
            "in --input-format=IFS --output-ifs=a",
            "this is an ELF file",
        ),
        (
            "text --input-format=ELF --output-ifs=a",
            "this is not an ELF file",
        ),
        ("in --bitwidth=16 --output-ifs=a", "32 or 64"),
        ("in --arch=i386 --output-ifs=a", "386, AArch64"),
        ("in --exclude=[a --output-ifs=a", "[a"),
        ("absent --output-ifs=a", "absent: "),
    ] {
        folder.refuses(arguments, &[message]);
    }
}

#[test]
fn target_options_fill_gaps() {
    let folder = Folder::with_input(ifs("Target: { Arch: ppc64 }\n", &[]));
    assert_eq!(
        folder.text("in --arch=PPC64 --endianness=big --bitwidth=32 --bitwidth=64"),
        ifs(
            "Target:          { Arch: ppc64, Endianness: big, BitWidth: 64 }\n",
            &[]
        )
    );
    assert_eq!(
        folder.text("in --target=ppc64le-linux"),
        ifs("Target:          ppc64le-linux\n", &[])
    );
}

#[test]
fn a_conflict_with_an_option_names_both_values() {
    let folder = demo()
        .with("triple", ifs("Target: x86_64-linux-gnu\n", &[]))
        .with("open", ifs("", &[]));
    for (arguments, values) in [
        ("in --arch=arm", ["`arm`", "`x86_64`"]),
        ("in --endianness=big", ["`big`", "`little`"]),
        ("in --bitwidth=32", ["`32`", "`64`"]),
        (
            "in --target=aarch64-linux-gnu",
            ["`aarch64-linux-gnu`", "`x86_64`"],
        ),
        (
            "in --hint-ifs-target=x86_64-linux-gnux32",
            ["`x86_64-linux-gnux32`", "`64`"],
        ),
        (
            "triple --target=x86_64-linux-musl",
            ["`x86_64-linux-musl`", "`x86_64-linux-gnu`"],
        ),
        ("triple --arch=arm", ["`arm`", "`x86_64-linux-gnu`"]),
        ("open --arch=arm --target=i686-linux", ["`arm`", "`386`"]),
    ] {
        folder.refuses(&format!("{arguments} --output-ifs=out"), &values);
    }
}

#[test]
fn the_target_is_stripped_or_respelt_in_text_only() {
    let folder = Folder::with_input(fixture("every-key.ifs"));
    folder.run("in --output-elf=whole");
    let abi = "ElfFlags:        0x5\nOsAbi:           9\n";
    let map = |fields| format!("Target:          {{ ObjectFormat: ELF, {fields} }}\n");
    for (options, lines) in [
        ("--strip-ifs-target", String::new()),
        ("--strip-ifs-arch", map("Endianness: little, BitWidth: 64")),
        (
            "--strip-ifs-endianness",
            map("Arch: riscv, BitWidth: 64") + abi,
        ),
        (
            "--strip-ifs-bitwidth",
            map("Arch: riscv, Endianness: little") + abi,
        ),
        (
            "--hint-ifs-target=riscv64-unknown-freebsd",
            "Target:          riscv64-unknown-freebsd\n".into(),
        ),
        (
            "--hint-ifs-target=riscv64-none-elf",
            format!("Target:          riscv64-none-elf\n{abi}"),
        ),
    ] {
        let text = folder.text(&format!("whole {options} --output-elf=stub"));
        assert!(
            text.contains(&format!("libevery.so.1\n{lines}NeededLibs")),
            "{options}: {text}"
        );
        assert!(folder.text("stub") == folder.text("whole"), "{options}");
    }
}

#[test]
fn filters_apply_to_text_and_stubs() {
    let folder = demo();
    let text = folder.text(
        "in --strip-undefined --strip-needed --soname=libx.so --exclude=table --output-elf=stub",
    );
    assert_eq!(folder.text("stub"), text);
    let removed = ["Undefined", "NeededLibs", "- libc.so.6", "Name: table"];
    let whole = text_fixture("libdemo.ifs").replace("libdemo.so.1", "libx.so");
    let kept = whole
        .lines()
        .filter(|line| !removed.iter().any(|it| line.contains(it)));
    assert_eq!(text.lines().collect::<Vec<_>>(), kept.collect::<Vec<_>>());
}

#[test]
fn stripping_sizes_from_a_stub_warns() {
    let finished = demo().run("in --strip-size --output-ifs=- --output-elf=stub");
    assert!(
        finished
            .stdout
            .contains("{ Name: aligned, Type: Object, Version: DEMO_1 }")
    );
    assert!(
        finished.stderr.contains("`aligned` have no size"),
        "{finished}"
    );
}

#[test]
fn patterns_match_whole_names() {
    let names = ["a", "a*", "a/b", "ab", "b", "{a}"];
    let symbols = names.map(|name| format!("Name: '{name}', Type: Func"));
    let folder = Folder::with_input(ifs("", &symbols.each_ref().map(String::as_str)));
    for (pattern, kept) in [
        ("a", "a* a/b ab b {a}"),
        ("a**", "b {a}"),
        ("a?", "a a/b b {a}"),
        (r"a\*", "a a/b ab b {a}"),
        ("[^a]*", "a a* a/b ab"),
        ("[a-b]", "a* a/b ab {a}"),
        ("{a}", "a a* a/b ab b"),
        ("a --exclude=*b", "a* {a}"),
    ] {
        let text = folder
            .text(&format!("in --exclude={pattern}"))
            .replace('\'', "");
        let names = text
            .lines()
            .filter_map(|line| line.strip_prefix("  - { Name: ")?.split(',').next());
        assert_eq!(names.collect::<Vec<_>>().join(" "), kept, "{pattern}");
    }
}

#[test]
fn aliases_stay_together_when_their_leader_is_excluded() {
    let symbols = [
        "Name: a, Type: Object",
        "Name: b, Type: Object, AliasOf: a",
        "Name: c, Type: Object, AliasOf: a",
    ];
    assert_eq!(
        Folder::with_input(ifs("", &symbols)).text("in --exclude=a"),
        ifs(
            "",
            &["Name: b, Type: Object", "Name: c, Type: Object, AliasOf: b"]
        )
    );
}

#[test]
fn llvm_compatible_text_has_none_of_the_extra_keys() {
    let finished =
        Folder::with_input(fixture("every-key.ifs")).run("in --llvm-compatible --output-ifs=-");
    assert_eq!(finished.stdout, text_fixture("every-key.llvm.ifs"));
    assert!(
        finished
            .stderr
            .contains("unique symbols, so it leaves out 1,"),
        "{finished}"
    );
    // llvm-ifs gives up on versions of different sizes.
    assert!(
        demo()
            .text("in --llvm-compatible")
            .contains("{ Name: table, Type: Object, Size: 16 }")
    );
}

#[test]
fn arguments_may_come_from_files_however_they_were_saved() {
    let expected = demo().text("in --strip-needed --soname=@rpath/libx");
    let words = "'the input'\r\n  @inner\r\n";
    let wide: Vec<_> = format!("\u{feff}{words}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for outer in [
        words.replace('\r', "").into_bytes(),
        format!("\u{feff}{words}").into_bytes(),
        wide,
    ] {
        let folder = Folder::with_input(outer)
            .with("the input", fixture("libdemo.so"))
            .with("inner", "--strip-needed --soname @rpath/libx");
        assert_eq!(folder.text("@in"), expected);
    }
    Folder::with_input("@in").refuses("@in", &["does one name itself?"]);
    Folder::with_input("'open").refuses("@in", &["in: a quotation mark is never closed"]);
    demo().refuses("@absent --output-ifs=a", &["@absent: "]);
}
