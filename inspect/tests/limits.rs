//! Values past a limit are refused, and the message names the limit.

// The portable back end leaves no entries in the file.
#![cfg(not(linkage_portable))]

#[path = "fixtures/oversized.rs"]
mod oversized;
mod support;

use std::mem::offset_of;
use std::process::Command;

use linkage::format::{Descriptor, MAGIC};
use linkage_inspect::limits::{self, Limit};
use linkage_testkit::{Run, repository};
use support::{linkage, refusal, this_program};

/// On Linux the command gets 1 GiB of address space, and would abort if it asked for more.
fn capped(command: Command) -> Command {
    if !cfg!(target_os = "linux") {
        return command;
    }
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -v 1048576 && exec "$@""#, "sh"]);
    shell.arg(command.get_program()).args(command.get_args());
    shell
}

#[track_caller]
fn assert_passes(command: Command, limit: Limit) {
    let message = refusal(capped(command));
    assert!(
        message.ends_with(&format!("this passes the limit of {limit}\n")),
        "{message}"
    );
}

fn dump(set: &str) -> Command {
    linkage("dump", this_program(), &[set, "--json"])
}

#[test]
fn nesting() {
    assert_passes(dump("TOO_DEEP"), limits::DEPTH);
    let table = linkage("dump", this_program(), &["DEEP_ENOUGH"])
        .succeed()
        .stdout;
    assert_eq!(table.matches("Link(").count(), 84);
}

#[test]
fn shared_references() {
    assert_passes(dump("EXPONENTIAL"), limits::ENTRY);
}

#[test]
fn items_of_no_size() {
    assert_passes(dump("WEIGHTLESS"), limits::ENTRY);
}

#[test]
fn summaries_that_repeat_a_field() {
    assert_passes(linkage("dump", this_program(), &["ECHOES"]), limits::ENTRY);
}

#[test]
fn a_whole_set() {
    assert_passes(dump("REPETITIVE"), limits::SET);
}

/// Gives every descriptor of the 64-bit PE fixture, whose words need no relocation, this value at `offset`.
#[cfg(target_pointer_width = "64")]
fn with_descriptor_word(offset: usize, value: u64) -> linkage_testkit::Artifact {
    support::patched("x86_64-msvc.dll", |bytes| {
        for place in Vec::from_iter(memchr::memmem::find_iter(bytes, &MAGIC)) {
            bytes[place + offset..][..8].copy_from_slice(&value.to_le_bytes());
        }
    })
}

#[cfg(target_pointer_width = "64")]
#[test]
fn descriptions() {
    let file = with_descriptor_word(offset_of!(Descriptor, path.len), 1 << 40);
    assert_passes(linkage("list", file.path(), &[]), limits::METADATA);
}

#[test]
fn entries() {
    #[linkage::set(unsafe, section = "many_bytes")]
    #[allow(dead_code)]
    static MANY: linkage::Set<u8>;
    #[used]
    #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,many_bytes"))]
    #[cfg_attr(
        all(windows, target_env = "msvc"),
        unsafe(link_section = "many_bytes$b")
    )]
    #[cfg_attr(
        all(windows, target_env = "gnu"),
        unsafe(link_section = ".vectors$many_bytes$b")
    )]
    #[cfg_attr(
        not(any(windows, target_vendor = "apple")),
        unsafe(link_section = "many_bytes")
    )]
    static BYTES: [u8; limits::ENTRIES.most as usize + 1] = [1; _];
    assert_passes(dump("MANY"), limits::ENTRIES);
}

// Elsewhere the file might take up its full size on disk.
#[cfg(target_os = "linux")]
#[test]
fn file_size() {
    let file = support::patched("x86_64-rela.so", |_| {});
    let grow = |size| {
        std::fs::OpenOptions::new()
            .write(true)
            .open(file.path())
            .unwrap()
            .set_len(size)
            .unwrap()
    };
    grow(limits::FILE.most + 1);
    assert_passes(linkage("list", file.path(), &[]), limits::FILE);
    grow(limits::FILE.most);
    assert!(
        refusal(capped(linkage("list", file.path(), &[])))
            .ends_with("cannot read the file: out of memory\n")
    );
    assert!(
        refusal(capped(linkage("list", "/dev/zero", &[])))
            .contains("not an ELF, PE or Mach-O binary")
    );
}

#[test]
fn every_limit_is_documented() {
    use limits::*;
    let page = std::fs::read_to_string(repository().join("docs/inspect.md"))
        .unwrap()
        .replace(',', "");
    for limit in [
        FILE,
        SECTION,
        RELOCATIONS,
        IMPORTS,
        NAMES,
        METADATA,
        ENTRIES,
        DEPTH,
        ENTRY,
        SET,
    ] {
        assert!(page.contains(&format!("| {limit} |")), "{limit}");
    }
}
