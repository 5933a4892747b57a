//! Two definitions of one thing fail the build, with a message that names it.
//!
//! With `-dead_strip`, ld64 only warns of a duplicate symbol in an archive, and every library crate is one.

use std::path::Path;

use linkage_testkit::apple::{Cpu, Link, Objects};
use linkage_testkit::{Build, Package, Profile};

use crate::{PROFILES, freestanding};

const DECLARATIONS: &str = "
    #[linkage::linkage(weak)] pub fn greeting() -> &'static str { \"default\" }
    #[linkage::linkage(weak)] pub static NAME: &str = \"default\";
    #[linkage::set] pub static COMMANDS: linkage::Map<&str, &str>;
";

const FUNCTION_OVERRIDE: &str =
    "#[linkage::overrides(runtime::greeting)] fn hello() -> &'static str { \"function \" }";
const STATIC_OVERRIDE: &str =
    "#[linkage::overrides(runtime::NAME)] static OURS: &str = \"static \";";
const KEY: &str = "linkage::submit!(runtime::COMMANDS, \"entry\", key = \"build all\");";
const HIDDEN: &str =
    "#[linkage::linkage(unsafe, name = \"taken\", visibility = \"hidden\")] static TAKEN: u8 = 1;";

const TWO_FUNCTIONS: &str = "linkage.two_overrides_of.greeting";
const TWO_SYMBOLS: &str = "linkage.two_items_have_the_symbol.taken";

/// Libraries with these items, under the crate that `root` makes from the lines that load them.
fn with_libraries(root: impl Fn(&str) -> Package, libraries: &[&str]) -> Build {
    let runtime = freestanding::library("runtime", DECLARATIONS);
    let name = |number| format!("library_{number}");
    let loads: String = (0..libraries.len())
        .map(|number| format!("use {} as _;", name(number)))
        .collect();
    let mut package = root(&loads).dependency(&runtime);
    for (number, items) in libraries.iter().enumerate() {
        let library = freestanding::library(&name(number), items);
        package = package.dependency(&library.dependency(&runtime));
    }
    freestanding::build(&package)
}

fn program(own_items: &str, libraries: &[&str], main: &str) -> Build {
    let root = |loads: &str| freestanding::program("conflict", &[loads, own_items].concat(), main);
    with_libraries(root, libraries)
}

/// Nothing uses either item, so dead stripping could hide the conflict.
fn in_two_libraries(item: &str) -> Build {
    program("", &[item, item], "")
}

#[track_caller]
fn assert_refused(build: &Build, profiles: &[Profile], message: &str) {
    for cpu in Cpu::ALL {
        for &profile in profiles {
            let errors = match Objects::try_build(cpu, build.clone().profile(profile)) {
                Ok(objects) => Link::ALL.map(|link| objects.link_error(link)).to_vec(),
                // Both are in one object file, so the assembler finds them.
                Err(error) if profile == Profile::FatLto => vec![error],
                Err(error) => panic!("{error}"),
            };
            let names_it = |line: &str| {
                let conflicts = ["duplicate symbol", "already defined"];
                line.contains(message) && conflicts.iter().any(|words| line.contains(words))
            };
            for error in errors {
                assert!(error.lines().any(names_it), "{cpu:?} {profile:?}: {error}");
            }
        }
    }
}

#[test]
fn one_of_each_links_without_a_warning_and_runs() {
    let build = program(
        "",
        &[FUNCTION_OVERRIDE, STATIC_OVERRIDE, &[KEY, HIDDEN].concat()],
        "print(runtime::greeting()); print(runtime::NAME); print(runtime::COMMANDS.get(\"build all\").unwrap())",
    );
    for cpu in Cpu::ALL {
        for profile in PROFILES {
            let objects = Objects::build(cpu, build.clone().profile(profile));
            for link in Link::ALL {
                let output = cpu.run(&objects.link(link), &[]);
                assert_eq!(
                    output, "function static entry",
                    "{cpu:?} {profile:?} {link:?}"
                );
            }
        }
    }
}

#[test]
fn two_overrides_of_a_function() {
    assert_refused(
        &in_two_libraries(FUNCTION_OVERRIDE),
        &PROFILES,
        TWO_FUNCTIONS,
    );
}

#[test]
fn two_overrides_of_a_static() {
    let message = "linkage.two_overrides_of.NAME";
    assert_refused(&in_two_libraries(STATIC_OVERRIDE), &PROFILES, message);
}

#[test]
fn one_literal_key_twice() {
    let message = "the key 'build all' is registered twice in COMMANDS";
    assert_refused(&in_two_libraries(KEY), &PROFILES, message);
}

#[test]
fn two_hidden_items_with_one_symbol() {
    assert_refused(&in_two_libraries(HIDDEN), &PROFILES, TWO_SYMBOLS);
}

#[test]
fn an_override_in_the_program_and_one_in_a_library() {
    let build = program(FUNCTION_OVERRIDE, &[FUNCTION_OVERRIDE], "");
    assert_refused(&build, &[Profile::Dev], TWO_FUNCTIONS);
}

/// Asked for this many units, rustc gives each module an object file.
#[test]
fn two_hidden_items_in_one_library() {
    let modules = format!("mod first {{ {HIDDEN} }} mod second {{ {HIDDEN} }}");
    let build = program("", &[&modules], "").rustflag("-Ccodegen-units=256");
    assert_refused(&build, &[Profile::Dev], TWO_SYMBOLS);
}

#[test]
fn two_overrides_in_a_shared_library() {
    let root = |loads: &str| {
        Package::cdylib(
            "conflict",
            &["#![no_std]\n", loads, &freestanding::footer("")].concat(),
        )
    };
    let build = with_libraries(root, &[FUNCTION_OVERRIDE, FUNCTION_OVERRIDE]);
    assert_refused(&build, &[Profile::Dev], TWO_FUNCTIONS);
}

/// rustc tells these crates apart by an option that our macros are kept from seeing.
#[test]
fn two_libraries_of_one_identity() {
    let items = [
        (
            "#[linkage::set] pub static ALL: linkage::Set<Word>;",
            "look_alike_declare_the_set.ALL",
        ),
        (
            "#[linkage::linkage(weak)] pub static BOARD: Word = 1;",
            "look_alike_declare_the_weak_item.BOARD",
        ),
        (
            "#[linkage::init(unsafe)] fn start() {}",
            "look_alike_have_init_functions",
        ),
    ];
    let wrapper = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/apple/hide-metadata");
    for (item, message) in items {
        let twin = |word: &str| {
            freestanding::library(
                "twin",
                &format!("type Word = {word}; pub const ONE: Word = 1; {item}"),
            )
            .version(&format!("0.1.0+{word}"))
        };
        let program = freestanding::program("conflict", "use {narrow as _, wide as _};", "")
            .dependency_as("narrow", &twin("u16"))
            .dependency_as("wide", &twin("u64"));
        let build = freestanding::build(&program).env("RUSTC_WRAPPER", &wrapper);
        assert_refused(&build, &PROFILES, message);
    }
}
