//! Each section that GNU ld's own script treats specially needs `unsafe`, unless the item is at home there.

use std::collections::BTreeMap;
use std::process::Command;

use linkage_testkit::{Build, Linker, Outcome, Run, run_batch};

use crate::report::{assert_all_run, assert_none};

#[derive(Clone, Copy, Debug)]
enum Item {
    Static,
    MutableStatic,
    Function,
}

impl Item {
    const ALL: [Self; 3] = [Self::Static, Self::MutableStatic, Self::Function];

    /// Whether this output section is plain memory of the kind that the item needs.
    fn is_at_home_in(self, output: &str) -> bool {
        let writable = [".data", ".data1", ".ldata", ".bss", ".lbss"];
        let read_only = [".rodata", ".rodata1", ".lrodata", ".data.rel.ro"];
        match self {
            Self::Static => writable.contains(&output) || read_only.contains(&output),
            Self::MutableStatic => writable.contains(&output),
            Self::Function => output == ".text",
        }
    }

    /// A case that uses the item in `section`, without `unsafe` in its attribute.
    fn placed_in(self, section: &str) -> (String, String) {
        let value = if section.contains("bss") { 0 } else { 7 };
        let (item, read) = match self {
            Self::Static => ("static ITEM: u32 = VALUE;", "*black_box(&ITEM)"),
            Self::MutableStatic => (
                "static mut ITEM: u32 = VALUE;",
                "unsafe { black_box(&raw mut ITEM).replace(1) }",
            ),
            Self::Function => (
                "fn item() -> u32 { VALUE }",
                "black_box(item as fn() -> u32)()",
            ),
        };
        let source = format!(
            "use std::hint::black_box;
            const VALUE: u32 = {value};
            #[linkage::linkage(section = {section:?})] {item}
            pub fn main() {{ assert_eq!({read}, VALUE) }}"
        );
        (format!("{self:?} in {section}"), source)
    }
}

/// Names that match each input pattern of the script, with the output section that takes them.
fn input_sections() -> BTreeMap<String, String> {
    let printed = Command::new("ld.bfd").arg("--verbose").succeed().stdout;
    let (_, script) = printed.split_once("SECTIONS").expect("a linker script");

    let mut sections = BTreeMap::new();
    let mut output = "";
    for line in script.lines().map(str::trim) {
        let first_word = line.split_whitespace().next().unwrap_or_default();
        if first_word.len() > 1 && first_word.starts_with(['.', '/']) && line.contains(':') {
            output = first_word;
        }
        let patterns = line.split_once("*(").map_or("", |(_, rest)| rest);
        for pattern in patterns.split([' ', '\t', '(', ')']) {
            if pattern.starts_with('.') || pattern.ends_with("COMMON") {
                let shortest = if pattern.contains(".*") { "x" } else { "" };
                for filling in [shortest, "x.y"] {
                    // The first pattern that matches a name takes it.
                    sections
                        .entry(pattern.replace('*', filling))
                        .or_insert(output.to_owned());
                }
            }
        }
    }
    for (input, output) in [
        (".tcommon", ".tbss"),
        (".stub", ".text"),
        (".ldata.x", ".ldata"),
    ] {
        assert_eq!(sections[input], output, "the script was misread");
    }
    sections
}

fn asks_for_unsafe(outcome: &Outcome) -> bool {
    outcome
        .errors()
        .iter()
        .any(|it| it.rendered.contains("unsafe"))
}

/// The names and outcomes of the items that are at home in their section, or of those that are not.
fn outcomes(at_home: bool) -> impl Iterator<Item = (String, Outcome)> {
    let mut cases = Vec::new();
    for (input, output) in input_sections() {
        let items = Item::ALL
            .into_iter()
            .filter(|it| it.is_at_home_in(&output) == at_home);
        cases.extend(items.map(|it| it.placed_in(&input)));
    }
    let (names, sources): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let outcomes = run_batch(&sources, |package| Build::new(&package).linker(Linker::Bfd));
    names.into_iter().zip(outcomes)
}

#[test]
fn an_item_needs_unsafe_where_it_is_not_at_home() {
    let wrong = outcomes(false).filter(|(_, outcome)| !asks_for_unsafe(outcome));
    assert_none(wrong.map(|(name, outcome)| (name, outcome.to_string())));
}

#[test]
fn an_item_that_is_at_home_works_or_needs_unsafe() {
    let wrong = outcomes(true).filter(|(_, it)| !it.succeeded() && !asks_for_unsafe(it));
    assert_none(wrong.map(|(name, outcome)| (name, outcome.to_string())));
}

#[test]
fn everyday_sections_need_no_unsafe() {
    let cases = [
        (Item::Static, ".mysection"),
        (Item::Static, ".rodata.x"),
        (Item::Static, ".stubborn"),
        (Item::Static, ".linear"),
        (Item::MutableStatic, ".mydata"),
        (Item::MutableStatic, ".data.x"),
        (Item::MutableStatic, ".bss.x"),
        (Item::Function, ".mycode"),
        (Item::Function, ".text.x"),
    ];
    let cases = cases.map(|(item, section)| item.placed_in(section));
    assert_all_run(cases.into(), |package| {
        Build::new(&package).linker(Linker::Bfd)
    });
}
