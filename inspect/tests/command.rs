//! What the `linkage` command prints for people, and how it ends.

mod support;

use std::collections::BTreeSet;
use std::io::Read;
use std::process::{Command, Stdio};

use linkage_testkit::{Run, Toolchain, repository};
use serde_json::json;
use support::{fixture, linkage, refusal};

fn on_firmware(subcommand: &str, arguments: &[&str]) -> Command {
    linkage(subcommand, fixture("cortex-m.elf"), arguments)
}

fn bare(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_linkage"));
    command.args(arguments);
    command
}

/// The lines that follow `$ command` in a page, up to the next command or the end of the block.
fn documented_output(page: &str, command: &str) -> String {
    let text = std::fs::read_to_string(repository().join(page)).unwrap();
    let mut lines = text
        .lines()
        .skip_while(|line| line.strip_prefix("$ ") != Some(command));
    assert!(lines.next().is_some(), "{page} does not show `{command}`");
    lines
        .take_while(|line| !line.starts_with("$ ") && !line.starts_with("```"))
        .flat_map(|line| [line, "\n"])
        .collect()
}

#[test]
fn the_documented_output_is_what_the_command_prints() {
    for command in [
        "linkage list cortex-m.elf",
        "linkage dump cortex-m.elf DEVICES",
        "linkage dump cortex-m.elf COMMANDS",
        "linkage dump cortex-m.elf RINGS --json",
        "linkage dump cortex-m.elf RAW",
        "linkage dump cortex-m.elf --section .vector_table",
        "linkage layout cortex-m.elf DEVICES",
    ] {
        let arguments: Vec<_> = command.split(' ').skip(1).collect();
        let finished = bare(&arguments).current_dir(fixture("")).succeed();
        assert_eq!(
            finished.stderr + &finished.stdout,
            documented_output("docs/inspect.md", command),
            "{command}"
        );
    }
}

// MSVC keeps symbols in another file, and the portable back end leaves no entries.
#[cfg(not(any(target_env = "msvc", linkage_portable)))]
#[test]
fn the_readme_lists_the_tests_of_the_harness_example() {
    let mut cargo = Toolchain::Current.command("cargo");
    let built = cargo
        .current_dir(repository())
        .args(["build", "--example=test_harness", "--message-format=json"])
        .succeed();
    let messages = built
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let program = messages
        .filter_map(|message| message["executable"].as_str().map(str::to_owned))
        .next_back()
        .unwrap();

    let printed = linkage("dump", program, &["TESTS"]).succeed().stdout;
    let documented = documented_output(
        "README.md",
        "linkage dump target/debug/examples/test_harness TESTS",
    );
    // A plain set promises no order.
    let [printed, documented] =
        [&printed, &documented].map(|text| BTreeSet::from_iter(text.lines()));
    assert_eq!(printed, documented);
}

#[test]
fn text_from_the_binary_cannot_drive_a_terminal() {
    let table = on_firmware("dump", &["COMMANDS"]).succeed().stdout;
    assert!(
        table.contains(r"says \u{1b}[2J\u{9b}\u{202e} (0 calls)"),
        "{table}"
    );
    let json = on_firmware("dump", &["COMMANDS", "--json"])
        .succeed()
        .stdout;
    assert!(json.contains(r"says \u001b[2J\u009b\u202e"), "{json}");
}

#[test]
fn a_hostile_name_is_escaped_in_tables_and_in_errors() {
    let file = support::patched("cortex-m.elf", |bytes| {
        support::replace(bytes, b"sample::EMPTY", b"\x1b[31m\n::EMPTY")
    });
    let listed = linkage("list", file.path(), &[]).succeed().stdout;
    let refused = refusal(linkage("dump", file.path(), &["ABSENT"]));
    for printed in [listed, refused] {
        assert!(
            printed.contains(r"\u{1b}[31m\n::EMPTY") && !printed.contains('\x1b'),
            "{printed}"
        );
    }
}

#[test]
fn columns_align_by_the_width_on_screen() {
    let file = support::patched("cortex-m.elf", |bytes| {
        support::replace(bytes, b"sample::EMPTY", "日本::EMPTY".as_bytes())
    });
    let listed = linkage("list", file.path(), &[]).succeed().stdout;
    assert!(
        listed.contains("\nsample::RAW       Set ") && listed.contains("\n日本::EMPTY       Set "),
        "{listed}"
    );
}

#[test]
fn a_wrong_name_lists_the_right_ones() {
    let message = refusal(on_firmware("layout", &["ICES"]));
    assert!(
        message.contains(
            "there is no set `ICES`; choose one of:\n  sample::COMMANDS\n  sample::DEVICES\n"
        ),
        "{message}"
    );
    let message = refusal(on_firmware("dump", &["--section", "text"]));
    assert!(
        message.contains("there is no section `text`; choose one of:\n")
            && message.contains("\n  .text\n"),
        "{message}"
    );
}

#[test]
fn sets_of_one_name_can_be_told_apart() {
    let file = support::patched("cortex-m.elf", |bytes| {
        support::replace(bytes, b"sample::EMPTY", b"sample::RINGS")
    });
    let message = refusal(linkage("dump", file.path(), &["RINGS"]));
    assert!(
        message.contains("`RINGS` names several sets; choose one of:"),
        "{message}"
    );
    let count = |name: &str| {
        support::json(linkage("dump", file.path(), &[name.trim()]))
            .as_array()
            .unwrap()
            .len()
    };
    let mut counts: Vec<_> = message.lines().skip(1).map(count).collect();
    counts.sort_unstable();
    assert_eq!(counts, [0, 1], "{message}");

    assert_eq!(
        support::json(on_firmware("dump", &["sample::EMPTY@1.2.3"])),
        json!([])
    );
    assert!(refusal(on_firmware("dump", &["EMPTY@2.0.0"])).contains("there is no set"));
}

#[test]
fn a_fat_file_is_read_one_architecture_at_a_time() {
    const ALIGN_BITS: u32 = 14;
    let mut fat = [0xcafe_babe_u32, 2].map(u32::to_be_bytes).concat();
    let mut slices = Vec::new();
    for (file, cpu) in [
        ("x86_64-opcodes.dylib", 0x0100_0007),
        ("arm64-chained.dylib", 0x0100_000c),
    ] {
        let bytes = std::fs::read(fixture(file)).unwrap();
        let offset = (1 << ALIGN_BITS) + slices.len() as u32;
        fat.extend(
            [cpu, 0, offset, bytes.len() as u32, ALIGN_BITS]
                .map(u32::to_be_bytes)
                .concat(),
        );
        slices.extend(bytes);
        slices.resize(slices.len().next_multiple_of(1 << ALIGN_BITS), 0);
    }
    fat.resize(1 << ALIGN_BITS, 0);
    let file = support::file_of(&[fat, slices].concat());

    for (architecture, thin) in [
        ("x86_64", "x86_64-opcodes.dylib"),
        ("arm64", "arm64-chained.dylib"),
    ] {
        let part = support::json(linkage(
            "dump",
            file.path(),
            &["RAW", "--arch", architecture],
        ));
        assert_eq!(
            part,
            support::json(linkage("dump", fixture(thin), &["RAW"]))
        );
    }
    let unasked = linkage("list", file.path(), &[]).succeed();
    assert_eq!(
        unasked.stderr,
        "note: reading the x86_64 part of a fat file; `--arch` chooses arm64\n"
    );
    let message = refusal(linkage("list", file.path(), &["--arch", "ppc"]));
    assert!(
        message.ends_with("there is no architecture `ppc`; choose one of:\n  x86_64\n  arm64\n"),
        "{message}"
    );
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for arguments in [&["--section", ".text"][..], &["COMMANDS", "--json"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child = on_firmware("dump", arguments)
            .stdout(writer)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut complaints = String::new();
        child
            .stderr
            .take()
            .unwrap()
            .read_to_string(&mut complaints)
            .unwrap();
        assert_eq!((child.wait().unwrap().code(), &*complaints), (Some(0), ""));
    }
}

#[test]
fn every_help_page_has_examples() {
    let overview = bare(&["--help"]).succeed().stdout;
    assert!(overview.contains("Examples:\n  linkage "), "{overview}");
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let subcommands: Vec<_> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert!(
        subcommands.starts_with(&["list", "dump", "layout"]),
        "{overview}"
    );
    for subcommand in subcommands {
        let help = bare(&[subcommand, "--help"]).succeed().stdout;
        assert!(
            help.contains(&format!("Examples:\n  linkage {subcommand}")),
            "{help}"
        );
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = bare(&["completions", shell]).succeed().stdout;
        assert!(
            script.contains("layout") && script.contains("section"),
            "{shell}"
        );
    }
}

#[test]
fn dump_takes_a_set_or_a_section_but_not_both() {
    assert!(refusal(on_firmware("dump", &[])).contains("Usage: linkage dump"));
    assert!(
        refusal(on_firmware("dump", &["RAW", "--section", ".text"]))
            .contains("cannot be used with")
    );
}

#[cfg(unix)]
#[test]
fn a_pipe_is_read_unless_nothing_writes_to_it() {
    let pipe = linkage_testkit::Artifact::named("pipe");
    Command::new("mkfifo").arg(pipe.path()).succeed();
    let mut archive = on_firmware("check", &["--archive"]);
    archive.arg(pipe.path());
    for command in [
        linkage("list", pipe.path(), &[]),
        linkage("stub", pipe.path(), &["--output-ifs=-"]),
        archive,
    ] {
        assert!(refusal(command).contains("a pipe that nothing writes to"));
    }

    let mut slow = Command::new("sh");
    slow.args([
        "-c",
        r#"(sleep 0.2; cat "$1") | "$0" list /dev/stdin"#,
        env!("CARGO_BIN_EXE_linkage"),
    ]);
    assert!(
        slow.arg(fixture("cortex-m.elf"))
            .succeed()
            .stdout
            .contains("sample::DEVICES")
    );
}
