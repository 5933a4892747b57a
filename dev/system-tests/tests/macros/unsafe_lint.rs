//! The word `unsafe` in one of our attributes is unsafe code to rustc's lint. `user_crates` has the converse: without
//! that word, a crate may forbid unsafe code.

use linkage_testkit::{Build, Outcome, run_batch};

use crate::report::{assert_all_run, assert_none};

/// Items that have the word once. `ID` makes a name unique.
const ITEMS: [&str; 15] = [
    "#[linkage::init(unsafe)] fn item() {}",
    "#[linkage::init(priority = 200, unsafe)] pub extern \"C\" fn item() {}",
    "#[linkage::fini(unsafe)] fn item() {}",
    "#[linkage::set(unsafe, section = \"shared_ID\")] static ITEM: linkage::Set<u8>;",
    "#[linkage::linkage(unsafe, name = \"symbol_ID\")] static ITEM: u8 = 1;",
    "#[linkage::linkage(name = \"symbol_ID\", unsafe)] fn item() {}",
    "#[linkage::linkage(unsafe, name = \"symbol_ID\", visibility = \"hidden\")] fn item() {}",
    "#[linkage::linkage(unsafe, section = \".text.ID\")] static ITEM: u8 = 1;",
    "#[linkage::linkage(unsafe, section = \".text.ID\", align = 64)] static ITEM: u8 = 1;",
    "#[linkage::linkage(unsafe, section = \".data.ID\", align = 64)] fn item() {}",
    "#[linkage::linkage(weak, unsafe, name = \"symbol_ID\")] fn item() {}",
    "#[linkage::linkage(weak, unsafe, name = \"symbol_ID\")] static ITEM: u8 = 1;",
    "struct Owner; #[linkage::linkage] impl Owner { #[linkage::linkage(unsafe, name = \"symbol_ID\")] fn item() {} }",
    "struct Owner; impl Owner { #[linkage::linkage(unsafe, section = \".data.ID\")] fn item(&self) {} }",
    "linkage::vector_table! { #[section = \"vectors\"] pub unsafe mod table { VECTOR_ID } }",
];

/// A module that has `line` as its second line, under `lint`.
fn module(lint: &str, line: &str, id: usize) -> String {
    let line = line.replace("ID", &id.to_string());
    format!("#![{lint}(unsafe_code)]\n{line}\npub fn main() {{}}")
}

#[test]
fn the_lint_fires_at_the_word() {
    let in_a_function = ITEMS.map(|item| format!("fn outer() {{ {item} }}"));
    let lines = ITEMS
        .into_iter()
        .chain(in_a_function.iter().map(String::as_str));
    let cases = Vec::from_iter(
        lines
            .enumerate()
            .map(|(id, line)| module("forbid", line, id)),
    );

    let failure = |(case, outcome): (&String, Outcome)| {
        let line = case.lines().nth(1).unwrap();
        let word = (2, line.find("unsafe").unwrap() + 1);
        let fires = outcome.errors().iter().any(|error| {
            let place = error.place.as_ref().map(|it| (it.line, it.column));
            error.code.as_deref() == Some("unsafe_code") && place == Some(word)
        });
        (!fires).then(|| (line.to_owned(), outcome.to_string()))
    };
    let outcomes = run_batch(&cases, |package| Build::new(&package));
    assert_none(cases.iter().zip(outcomes).filter_map(failure));
}

#[test]
fn an_item_may_allow_what_its_module_denies() {
    let items = ITEMS.into_iter().filter(|item| item.starts_with("#["));
    let allowed = items.flat_map(|item| {
        let below = item.replacen(")] ", ")] #[allow(unsafe_code)] ", 1);
        [format!("#[allow(unsafe_code)] {item}"), below]
    });
    let cases = allowed
        .enumerate()
        .map(|(id, line)| (line.clone(), module("deny", &line, id)));
    assert_all_run(cases.collect(), |package| Build::new(&package));
}
