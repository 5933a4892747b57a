//! Two definitions of one thing fail the build, with a message that names it.
//!
//! In `dev` the linker finds the conflict, and under fat LTO the assembler does.

use linkage_testkit::{CBuild, Linker, LinkerRelease, Package, Profile};

use crate::{freestanding, weak};

const DECLARATIONS: &str = r#"
    #[linkage::linkage(weak)]
    pub fn on_idle() {}
    #[linkage::linkage(weak)]
    pub static BAUD_RATE: u32 = 9600;
    linkage::vector_table! { #[section = "vectors"] pub unsafe mod exceptions { NMI, SYS_TICK } }
"#;

const FUNCTION_OVERRIDE: &str = "#[linkage::overrides(runtime::on_idle)] fn sleep() {}";
const STATIC_OVERRIDE: &str =
    "#[linkage::overrides(runtime::BAUD_RATE)] static FAST: u32 = 115200;";
const HANDLER: &str = "#[linkage::handler(runtime::exceptions::SYS_TICK)] fn tick() {}";
const DEFAULT_HANDLER: &str = "#[linkage::handler(default)] fn unexpected() {}";

/// Libraries with these items, and a program that loads them and uses nothing of theirs.
fn program(libraries: &[&str]) -> Package {
    let runtime = freestanding::library("runtime", DECLARATIONS);
    let names: Vec<_> = (0..libraries.len())
        .map(|number| format!("library_{number}"))
        .collect();
    let loads: String = names
        .iter()
        .map(|name| format!("use {name} as _;"))
        .collect();
    let program = freestanding::program("conflict", &format!("use runtime as _; {loads}"), "");
    names
        .iter()
        .zip(libraries)
        .fold(program.dependency(&runtime), |program, (name, items)| {
            program.dependency(&freestanding::library(name, items).dependency(&runtime))
        })
}

fn in_two_crates(item: &str) -> Package {
    program(&[item, item])
}

fn names_a_conflict(error: &str, symbol: &str) -> bool {
    let conflicts = ["duplicate symbol", "multiple definition", "already defined"];
    error
        .lines()
        .any(|line| line.contains(symbol) && conflicts.iter().any(|words| line.contains(words)))
}

#[track_caller]
fn assert_refused(program: &Package, message: &str) {
    let build = freestanding::build(program);
    for link in build.link_with_every_linker() {
        assert!(names_a_conflict(link.failure(), message), "{link:?}");
    }
    let error = build.profile(Profile::FatLto).build_error();
    assert!(names_a_conflict(&error, message), "fat LTO: {error}");
}

#[test]
fn one_of_each_builds() {
    let program = program(&[FUNCTION_OVERRIDE, STATIC_OVERRIDE, HANDLER, DEFAULT_HANDLER]);
    for profile in [Profile::Dev, Profile::FatLto] {
        let program = freestanding::build(&program)
            .linker(Linker::Lld)
            .profile(profile)
            .build();
        assert_eq!(program.run(), "");
    }
}

#[test]
fn two_overrides_of_a_function() {
    let message = "linkage.two_overrides_of.on_idle";
    assert_refused(&in_two_crates(FUNCTION_OVERRIDE), message);
}

#[test]
fn two_overrides_of_a_static() {
    let message = "linkage.two_overrides_of.BAUD_RATE";
    assert_refused(&in_two_crates(STATIC_OVERRIDE), message);
}

#[test]
fn two_handlers_for_a_vector() {
    let message = "linkage.two_handlers_for.SYS_TICK";
    assert_refused(&in_two_crates(HANDLER), message);
}

#[test]
fn within_one_crate_the_compiler_finds_the_second() {
    for (item, message) in [
        (FUNCTION_OVERRIDE, "two overrides of `on_idle`"),
        (HANDLER, "two handlers for `SYS_TICK`"),
        (DEFAULT_HANDLER, "two handlers for `default`"),
    ] {
        let program = program(&[&format!("mod first {{ {item} }} mod second {{ {item} }}")]);
        let error = freestanding::build(&program).build_error();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn two_default_handlers() {
    let message = "linkage.two_handlers_for.LINKAGE_DEFAULT_HANDLER";
    assert_refused(&in_two_crates(DEFAULT_HANDLER), message);
}

#[test]
fn two_tables_with_one_vector() {
    let table =
        r#"linkage::vector_table! { #[section = "more"] pub unsafe mod more { UART, SYS_TICK } }"#;
    let message = "linkage.two_tables_declare_the_vector.SYS_TICK";
    assert_refused(&program(&[table]), message);
}

#[test]
fn an_override_in_rust_and_one_in_c() {
    let c = CBuild::new("unsigned char for_rust_function(void) { return 'c'; }").object();
    let sibling =
        freestanding::library("sibling", weak::RUST_OVERRIDES).dependency(&weak::named_defaults());
    let main = "putchar(named_defaults::for_rust::function().into())";
    let program = freestanding::program("against_c", "use sibling as _;", main)
        .dependency(&sibling)
        .dependency(&weak::named_defaults());
    for profile in [Profile::Dev, Profile::FatLto] {
        let build = freestanding::build(&program).profile(profile).link(&c);
        for link in build.link_with_every_linker() {
            // mold 1.10 misses this duplicate, as the manual warns.
            if link.linker == LinkerRelease::Debian(Linker::Mold) {
                assert_eq!(link.silent_success().run(), "r", "{profile:?}");
                continue;
            }
            assert!(
                names_a_conflict(link.failure(), "for_rust_function"),
                "{profile:?}: {link:?}"
            );
        }
    }
}
