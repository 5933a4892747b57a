//! Who registered each entry, read back from this program's own file.

// Apple's and Microsoft's linkers leave debug information in other files.
#![cfg(all(target_os = "linux", debug_assertions, not(linkage_portable)))]
#![allow(dead_code, reason = "only the reader looks at the sets")]

mod support;

use linkage::{Map, Set};
use linkage_testkit::Run;
use serde_json::json;
use support::{linkage, this_program};

/// The `file:line` that ends in this comment.
fn marked(marker: &str) -> String {
    let mut lines = include_str!("origins.rs").lines();
    let index = lines.position(|line| line.ends_with(&format!("// {marker}")));
    format!("{}:{}", file!(), index.unwrap() + 1)
}

/// The sorted rows, with one space between cells. Nothing may be printed beside them.
#[track_caller]
fn rows(set: &str) -> Vec<String> {
    let finished = linkage("dump", this_program(), &[set]).succeed();
    assert_eq!(finished.stderr, "");
    let rows = finished.stdout.lines().skip(1);
    let mut rows = Vec::from_iter(rows.map(|row| Vec::from_iter(row.split_whitespace()).join(" ")));
    rows.sort();
    rows
}

trait Plugin: Sync {
    fn name(&self) -> &'static str;
    fn provided(&self) {}
}

mod plugins {
    pub struct Empty;
    pub struct Owning(pub String);
    impl super::Plugin for Empty {
        fn name(&self) -> &'static str {
            "empty"
        }
    }

    #[linkage::entry(super::PLUGINS)]
    static NAMED: &dyn super::Plugin = &OWNING;
    static OWNING: Owning = Owning(String::new());
    linkage::submit!(super::PLUGINS, &Empty); // empty
}

impl Plugin for plugins::Owning {
    fn name(&self) -> &'static str {
        "owning"
    }
}

#[linkage::set]
static PLUGINS: Set<&'static dyn Plugin>;

#[test]
fn a_trait_object_shows_its_type_and_its_static_or_line() {
    let empty = format!(
        "&origins::plugins::Empty origins::plugins at {}",
        marked("empty")
    );
    assert_eq!(
        rows("PLUGINS"),
        [&*empty, "&origins::plugins::Owning origins::plugins::NAMED"]
    );
}

#[derive(linkage::Describe)]
struct Registration {
    name: &'static str,
    plugin: &'static dyn Plugin,
    helpers: &'static [&'static (dyn Plugin + Send)],
}

#[linkage::set]
static REGISTRATIONS: Set<Registration>;

#[linkage::entry(REGISTRATIONS)]
static PAIR: Registration = Registration {
    name: "pair",
    plugin: &plugins::Empty,
    helpers: &[&plugins::Empty],
};

#[test]
fn so_does_one_in_a_described_field() {
    assert_eq!(
        rows("REGISTRATIONS"),
        [r#""pair" <&origins::plugins::Empty> [<&origins::plugins::Empty>] origins::PAIR"#]
    );
}

#[test]
fn json_gains_origins_only_when_asked() {
    let plain = support::json(linkage("dump", this_program(), &["PLUGINS"]));
    let with = support::json(linkage("dump", this_program(), &["PLUGINS", "--origins"]));
    let mut found = Vec::new();
    for (plain, with) in plain
        .as_array()
        .unwrap()
        .iter()
        .zip(with.as_array().unwrap())
    {
        assert_eq!(with["value"], *plain);
        found.push(json!([
            plain["pointers"].as_array().unwrap().last().unwrap()["type"],
            with["origin"]
        ]));
    }
    found.sort_by_key(ToString::to_string);
    assert_eq!(
        found,
        [
            json!(["origins::plugins::Empty", {"path": "origins::plugins", "source": marked("empty")}]),
            json!(["origins::plugins::Owning", {"path": "origins::plugins::NAMED", "source": null}]),
        ]
    );
}

#[linkage::set]
static HOOKS: Map<u8, fn() -> u8>;
linkage::submit!(HOOKS, || 10, key = 1); // first
#[rustfmt::skip]
linkage::submit!(HOOKS, // second
    || 20, key = 2); // second's closure
const ELSEWHERE: fn() -> u8 = || 30; // elsewhere
#[linkage::entry(HOOKS, key = 3)] // third
static THIRD: fn() -> u8 = ELSEWHERE;

#[test]
fn a_closure_shows_where_it_was_written() {
    let row = |key, closure, path, entry| {
        format!(
            "{key} {{closure at {}}} {path} at {}:1",
            marked(closure),
            marked(entry)
        )
    };
    assert_eq!(
        rows("HOOKS"),
        [
            row(1, "first", "origins", "first"),
            row(2, "second's closure", "origins", "second"),
            row(3, "elsewhere", "origins::THIRD", "third"),
        ]
    );
    let entry = &support::json(linkage("dump", this_program(), &["HOOKS", "--origins"]))[0];
    let origin = json!({"path": "origins", "source": marked("first") + ":1"});
    assert_eq!(
        *entry,
        json!({"key": 1, "value": format!("{{closure at {}}}", marked("first")), "origin": origin})
    );
}

type Callback = &'static (dyn Fn() -> u8 + Sync);
#[linkage::set]
static CALLBACKS: Set<Callback>;
linkage::submit!(CALLBACKS, &|| 1); // one
linkage::submit!(CALLBACKS, &|| 2); // two

#[test]
fn so_does_one_behind_a_trait_object_and_an_alias() {
    let row = |marker| format!("&{{closure at {0}}} origins at {0}", marked(marker));
    let mut expected = [row("one"), row("two")];
    expected.sort();
    assert_eq!(rows("CALLBACKS"), expected);
}

#[linkage::set]
static WRAPPED: Set<u8>;
macro_rules! wrap {
    ($number:literal) => {
        linkage::submit!($crate::WRAPPED, $number); // wrapped
    };
}
wrap!(1);

#[linkage::set]
static FUNCTIONS: Set<fn()>;
#[linkage::entry(FUNCTIONS)] // function
fn listed() {}

#[test]
fn no_line_is_one_of_linkage_s_own() {
    assert_eq!(
        rows("WRAPPED"),
        [format!("1 origins at {}", marked("wrapped"))]
    );
    assert_eq!(
        rows("FUNCTIONS"),
        [format!("origins::listed origins at {}", marked("function"))]
    );
}
