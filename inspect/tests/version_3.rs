//! Firmware of version 3 of the format. Every later reader must pass these files as they are.

mod support;

use serde_json::{Value, json};
use support::{fixture, linkage, patched, refusal, replace};

const FILES: [&str; 4] = [
    "cortex-m.elf",
    "cortex-m-vendor-script.elf",
    "aarch64.elf",
    "mips.elf",
];

fn run(subcommand: &str, file: &str, arguments: &[&str]) -> Value {
    let file = fixture(&format!("../v3/{file}"));
    support::json(linkage(subcommand, file, arguments))
}

/// Those fields of each row of `list` under `heading`.
fn columns(list: &Value, heading: &str, fields: &[&str]) -> Value {
    let row = |row: &Value| Value::from_iter(fields.iter().map(|field| row[field].clone()));
    list[heading].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn sets_and_functions_are_listed() {
    for file in FILES {
        let list = run("list", file, &[]);
        let sets = json!([
            ["sample::DRIVERS", "OrderedSet", 2, "1.2.3"],
            ["sample::EMPTY", "Set", 0, "1.2.3"],
            ["sample::Flag", "OrderedSet", 2, "1.2.3"],
            ["sample::NUMBERS", "Set", 1, "1.2.3"],
            ["sample::PORTS", "Map", 2, "1.2.3"],
        ]);
        let fields = ["path", "kind", "entries", "version"];
        assert_eq!(columns(&list, "sets", &fields), sets, "{file}");

        let fields = ["path", "priority", "after", "source"];
        let init = json!([
            ["sample::start_clock", 65535, [], "sample.rs:69:1"],
            [
                "sample::start_uart",
                200,
                ["sample::start_clock"],
                "sample.rs:66:1"
            ],
        ]);
        assert_eq!(columns(&list, "init", &fields), init, "{file}");
        let fini = json!([["sample::stop", 65535, [], "sample.rs:72:1"]]);
        assert_eq!(columns(&list, "fini", &fields), fini, "{file}");
    }
}

#[test]
fn entries_are_decoded_in_order() {
    let clock = json!({"name": "clock", "bus": 0, "mode": "Polled", "limits": {"0": 0, "1": 0}, "parent": null});
    let uart = json!({
        "name": "uart", "bus": 2, "mode": {"Interrupt": {"line": 5}}, "limits": {"0": -1, "1": 300}, "parent": clock,
    });
    let expected = [
        json!([clock, uart]),
        json!([7]),
        json!([{"key": "http", "value": 80}, {"key": "https", "value": 443}]),
        json!([{"0": "first"}, {"0": "second"}]),
    ];
    for file in FILES {
        let dumps = ["DRIVERS", "NUMBERS", "PORTS", "Flag"].map(|name| run("dump", file, &[name]));
        assert_eq!(dumps, expected, "{file}");
    }
}

#[test]
fn firmware_without_its_notes_is_said_to_be_stripped() {
    for file in ["cortex-m.elf", "cortex-m-vendor-script.elf"] {
        let file = patched(&format!("../v3/{file}"), |bytes| {
            replace(bytes, b".linkage.notes", b".something.new");
        });
        let message = refusal(linkage("list", file.path(), &[]));
        assert!(message.contains("has been stripped"), "{message}");
    }
}

#[test]
fn a_note_that_passes_the_end_of_its_section_is_damaged() {
    let file = patched("../v3/cortex-m.elf", |bytes| {
        replace(bytes, b"linkage3\0\x8d\0\0\0", b"linkage3\0\x8d\0\0\x7f");
    });
    let message = refusal(linkage("list", file.path(), &[]));
    assert!(message.contains("a note is malformed"), "{message}");
}
