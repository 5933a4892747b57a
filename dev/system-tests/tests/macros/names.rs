//! What the macros define behind the scenes gets in the way of no name and no lint of the user's.

use linkage_testkit::{Build, Package};

use crate::report::assert_all_run;

#[test]
fn a_function_may_be_named_like_a_macro_that_a_glob_imports() {
    let log = "#[macro_export] macro_rules! trace { () => { 7 } }";
    let log = Package::lib("log", log).without_linkage();

    let items = [
        "#[linkage::init(unsafe)] fn trace() { count() }",
        "#[linkage::init(unsafe)] pub fn trace() { count() }",
        "#[linkage::fini(unsafe)] fn trace() { count() } fn act() { linkage::run_fini() }",
        "#[linkage::init(unsafe, priority = 200, after = trace)] fn next() { assert_eq!(RUNS.load(Relaxed), 1) }
         #[linkage::init(unsafe)] fn trace() { count() }",
        "#[linkage::linkage(weak)] fn trace() { count() } fn act() { trace() }",
        "#[linkage::linkage(weak)] pub fn trace() {} fn act() { trace() }
         #[linkage::overrides(trace)] fn replacement() { count() }",
        "#[linkage::set] static HOOKS: linkage::Set<fn()>; fn act() { HOOKS[0]() }
         #[linkage::entry(HOOKS)] fn trace() { count() }",
    ];
    let mut cases = Vec::new();
    for import in ["use log::*;", "use log::trace;"] {
        for items in items {
            let act = if items.contains("fn act") {
                "act();"
            } else {
                ""
            };
            let source = format!(
                "{import}
                use std::sync::atomic::{{AtomicU32, Ordering::Relaxed}};
                static RUNS: AtomicU32 = AtomicU32::new(0);
                fn count() {{ RUNS.fetch_add(1, Relaxed); }}
                {items}
                pub fn main() {{ {act} assert_eq!((RUNS.load(Relaxed), trace!()), (1, 7)) }}"
            );
            cases.push((format!("{import} {items}"), source));
        }
    }
    assert_all_run(cases, |package| Build::new(&package.dependency(&log)));
}

#[test]
fn a_module_may_forbid_non_local_definitions() {
    let items = [
        (
            "#[linkage::set] pub static ALL: linkage::Set<u8>; linkage::submit!(ALL, 7);",
            "ALL[0]",
        ),
        (
            "#[linkage::set] pub static ALL: linkage::OrderedSet<u8>; linkage::submit!(ALL, 7);",
            "ALL[0]",
        ),
        (
            "#[linkage::set] pub static ALL: linkage::Map<u8, u8>; linkage::submit!(ALL, 7, key = 1);",
            "*ALL.values().next().unwrap()",
        ),
        (
            "#[linkage::init(unsafe)] pub fn start() {}",
            "{ start(); 7 }",
        ),
        ("#[linkage::fini(unsafe)] pub fn stop() {}", "{ stop(); 7 }"),
        (
            "#[linkage::linkage(weak)] pub fn hook() -> u8 { 7 }",
            "hook()",
        ),
        ("#[linkage::linkage(weak)] pub static RATE: u8 = 7;", "RATE"),
        (
            "#[derive(linkage::Describe)] pub struct Described(u8);",
            "Described(7).0",
        ),
        (
            r#"linkage::vector_table! { #[section = "vectors"] pub unsafe mod table { ONLY, _, _, _, _, _, _ } }"#,
            "table::VECTORS.len()",
        ),
    ];
    let cases = items.map(|(items, seven)| {
        let source = format!(
            "#![forbid(non_local_definitions)]\n{items}\npub fn main() {{ assert_eq!({seven}, 7) }}"
        );
        (items.to_owned(), source)
    });
    assert_all_run(cases.into(), |package| Build::new(&package));
}

#[test]
fn one_module_may_use_two_versions_of_linkage() {
    let copy = linkage_testkit::library_copy("99.0.0");
    let items = |krate: &str, value: u8| {
        let name = krate.to_uppercase();
        format!(
            "#[{krate}::set(crate = {krate})] static {name}_SET: {krate}::Set<u8>;
            #[{krate}::set(crate = {krate})] static {name}_MAP: {krate}::Map<u8, u8>;
            #[{krate}::entry({name}_SET, crate = {krate})] static {name}_ENTRY: u8 = {value};
            #[{krate}::entry({name}_MAP, key = 1, crate = {krate})] static {name}_VALUE: u8 = {value};
            {krate}::submit!({name}_SET, {value});
            {krate}::submit!({name}_MAP, {value}, key = 2);
            #[{krate}::linkage(weak, crate = {krate})] fn {krate}_hook() -> u8 {{ 0 }}
            #[{krate}::overrides({krate}_hook, crate = {krate})] fn {krate}_override() -> u8 {{ {value} }}
            fn show_{krate}() {{
                println!(\"{{:?}} {{:?}} {{}}\", {name}_SET, Vec::from_iter({name}_MAP.values()), {krate}_hook());
            }}\n"
        )
    };
    let source =
        items("linkage", 1) + &items("newer", 2) + "fn main() { show_linkage(); show_newer() }";
    let newer = format!(
        "newer = {{ package = 'linkage-attr', path = '{}' }}",
        copy.path().display()
    );
    let program = Build::new(&Package::bin("versions", &source).manifest(&newer)).build();
    assert_eq!(program.run(), "[1, 1] [1, 1] 1\n[2, 2] [2, 2] 2\n");
}
