//! Files of version 2 of the format, for each object format. Every later reader must pass these as they are.

mod support;

use serde_json::{Value, json};
use support::{fixture, linkage, patched, refusal, replace};

const FILES: [&str; 5] = [
    "x86_64-rela.so",
    "powerpc.so",
    "cortex-m.elf",
    "i686-msvc.dll",
    "arm64-chained.dylib",
];

fn run(subcommand: &str, file: &str, arguments: &[&str]) -> Value {
    support::json(linkage(
        subcommand,
        fixture(&format!("../v2/{file}")),
        arguments,
    ))
}

#[test]
fn registries_are_listed_like_any_set() {
    for file in FILES {
        let list = run("list", file, &[]);
        let sets = list["sets"].as_array().unwrap().iter();
        let sets =
            sets.map(|set| json!([set["path"], set["kind"], set["entries"], set["size"] == 0]));
        let expected = json!([
            ["sample::Flag", "OrderedSet", 3, false],
            ["sample::NUMBERS", "Set", 1, false],
            ["sample::Route", "Map", 2, false],
            ["sample::Token", "Map", 2, true],
            ["sample::Unused", "OrderedSet", 0, true],
        ]);
        assert_eq!(Value::from_iter(sets), expected, "{file}");
    }
}

#[test]
fn each_has_its_own_entries_in_order() {
    for file in FILES {
        let dumps = ["Flag", "Route", "Token", "Unused"].map(|name| run("dump", file, &[name]));
        let expected = [
            json!([{"0": "first"}, {"0": "second"}, {"0": "third"}]),
            json!([{"key": "/", "value": {"0": 200}}, {"key": "/missing", "value": {"0": 404}}]),
            json!([{"key": -2, "value": {}}, {"key": 256, "value": {}}]),
            json!([]),
        ];
        assert_eq!(dumps, expected, "{file}");
    }
}

#[test]
fn a_later_version_of_a_registry_is_too_new() {
    let head = |version| [&linkage::format::MAGIC[..], &[version]].concat();
    let file = patched("../v2/cortex-m.elf", |bytes| {
        replace(bytes, &head(2), &head(4))
    });
    assert!(refusal(linkage("list", file.path(), &[])).contains("uses version 4"));
}
