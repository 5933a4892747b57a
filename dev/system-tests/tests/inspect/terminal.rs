//! Colour appears on a terminal, and nowhere else.

use std::process::{Command, Stdio};

use linkage_testkit::{Run, linkage_tool, repository};

const LIST: &str = r#""$LINKAGE" list inspect/tests/fixtures/v1/cortex-m.elf"#;

fn has_colour(program: &str, arguments: &[&str], no_color: &str) -> bool {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(repository())
        .stdin(Stdio::null());
    command
        .env("LINKAGE", linkage_tool())
        .env("TERM", "xterm")
        .env("SHELL", "/bin/sh")
        .env("NO_COLOR", no_color);
    let printed = command.succeed().stdout;
    assert!(printed.contains("sample::DEVICES"), "{printed}");
    printed.contains('\x1b')
}

#[test]
fn colour_needs_a_terminal_and_consent() {
    let on_terminal =
        |line: &str, no_color| has_colour("script", &["-qec", line, "/dev/null"], no_color);
    assert!(on_terminal(LIST, ""));
    assert!(!on_terminal(LIST, "1"));
    assert!(!on_terminal(&format!("{LIST} --json"), ""));
    assert!(!has_colour("sh", &["-c", LIST], ""));
}
