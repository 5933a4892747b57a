//! A literal key that is registered twice fails the build, and the message holds the key.

use linkage_testkit::{Build, Package, Profile};

const MAP: &str = "#[linkage::set] pub static COMMANDS: linkage::Map<&'static str, u8>;";
const FIRST: &str = "#[linkage::entry(COMMANDS, key = \"build all\")] static FIRST: u8 = 1;";
const SECOND: &str = "linkage::submit!(COMMANDS, 2, key = r\"build all\");";
const MESSAGE: &str = "the key 'build all' is registered twice in COMMANDS";

fn app(items: &[&str]) -> Package {
    Package::bin(
        "app",
        &(items.join("\n") + "\nfn main() { println!(\"{}\", COMMANDS.len()) }"),
    )
}

#[track_caller]
fn assert_refused(build: Build, message: &str) {
    let error = build.build_error();
    assert!(error.contains(message), "{build:?}\n{error}");
}

/// Under fat LTO the assembler sees both keys, and no linker runs.
#[track_caller]
fn assert_refused_by_every_linker_and_by_lto(app: &Package) {
    for link in Build::new(app).link_with_every_linker() {
        assert!(link.failure().contains(MESSAGE), "{link:?}");
    }
    assert_refused(Build::new(app).profile(Profile::FatLto), MESSAGE);
}

#[test]
fn in_one_module() {
    let app = app(&[MAP, FIRST, SECOND]);
    for profile in [Profile::Dev, Profile::FatLto] {
        assert_refused(Build::new(&app).profile(profile), MESSAGE);
    }
}

#[test]
fn in_two_modules() {
    let module = format!("mod other {{ use super::COMMANDS; {SECOND} }}");
    assert_refused(Build::new(&app(&[MAP, FIRST, &module])), MESSAGE);
}

#[test]
fn in_two_libraries_that_the_program_never_calls() {
    let framework = Package::lib("framework", MAP);
    let library = |name, entry| {
        Package::lib(name, &format!("use framework::COMMANDS; {entry}")).dependency(&framework)
    };
    let app = app(&["use {framework::COMMANDS, one as _, other as _};"])
        .dependency(&framework)
        .dependency(&library("one", FIRST))
        .dependency(&library("other", SECOND));
    assert_refused_by_every_linker_and_by_lto(&app);
}

/// An incremental build gives each module an object file, and the linker loads only those with an entry.
#[test]
fn wherever_an_entry_stands_in_an_incrementally_built_library() {
    let framework = Package::lib("framework", MAP);
    for place in [
        "mod inner { use framework::COMMANDS; ENTRY }",
        "pub fn never_called<T>() { use framework::COMMANDS; ENTRY }",
        "mod types { pub struct Far; }
         impl types::Far { pub fn method() { use framework::COMMANDS; ENTRY } }",
    ] {
        let library =
            Package::lib("library", &place.replace("ENTRY", SECOND)).dependency(&framework);
        let app = app(&["use {framework::COMMANDS, library as _};", FIRST])
            .dependency(&framework)
            .dependency(&library);
        assert_refused(Build::new(&app).env("CARGO_INCREMENTAL", "1"), MESSAGE);
    }
}

#[test]
fn one_number_in_two_spellings() {
    let app = app(&[
        "#[linkage::set] static COMMANDS: linkage::Map<i16, u8>;",
        "linkage::submit!(COMMANDS, 1, key = -255);",
        "macro_rules! add { ($key:expr) => { linkage::submit!(COMMANDS, 2, key = $key); } }",
        "add!(-0xff_i16);",
    ]);
    assert_refused(
        Build::new(&app),
        "the key '-255' is registered twice in COMMANDS",
    );
}
