//! Emscripten, where `main` may return without the program ending.

use linkage_testkit::targets::{Report, Target, conformance};
use linkage_testkit::{Build, Package, Profile};

use crate::matrix::{PROFILES, assert_holds};

/// JavaScript may still call the module then, so C's destructors do not run either.
#[test]
fn fini_does_not_run_while_the_runtime_outlives_main() {
    let expected = conformance::expected_output();
    let (init, main, _fini) = conformance::phases(&expected);
    let (_, report) = conformance::run(Target::Emscripten, Profile::Dev);
    report.assert_equals(&Report::parse(&format!("{init}{main}")), Profile::Dev);
}

/// wasm-ld loads an object file from a library only for an export, and rustc exports no statics here.
#[test]
fn a_dependency_that_nothing_calls_is_linked() {
    let library = |name, items: &str| Package::lib(name, &format!("#![no_std]\n{items}"));
    let registry = library(
        "registry",
        "#[linkage::set] pub static PLAIN: linkage::Set<u8>;
        #[linkage::set] pub static KEYED: linkage::Map<u8, u8>;
        #[linkage::linkage(weak)] pub static LEVEL: u8 = 0;
        pub static STARTED: core::sync::atomic::AtomicU8 = core::sync::atomic::AtomicU8::new(0);",
    );
    // One item to a crate, so that none brings in another.
    let plugins = [
        ("plain", "linkage::submit!(registry::PLAIN, 1);"),
        ("keyed", "linkage::submit!(registry::KEYED, 2, key = 7);"),
        (
            "level",
            "#[linkage::overrides(registry::LEVEL)] static HIGH: u8 = 3;",
        ),
        (
            "started",
            "#[linkage::init(unsafe)]
            fn start() { registry::STARTED.store(4, core::sync::atomic::Ordering::Relaxed) }",
        ),
        (
            "kept",
            r#"#[linkage::linkage(used)] static MARKER: [u8; 11] = *b"used static";"#,
        ),
    ];
    let source = r#"
        use {kept as _, keyed as _, level as _, plain as _, registry::*, started as _};
        shell::entry!(main);
        fn main() { shell::println!("{PLAIN:?} {:?} {LEVEL} {STARTED:?}", KEYED.get(7)) }
    "#;
    let program = plugins.iter().fold(
        conformance::on_shell("plugged", source).dependency(&registry),
        |program, (name, item)| program.dependency(&library(name, item).dependency(&registry)),
    );
    for profile in PROFILES {
        let build = Target::Emscripten.configure(Build::new(&program));
        let module = build.profile(profile).build();
        assert_eq!(
            Target::Emscripten.run(&module),
            "[1] Some(2) 3 4\n",
            "{profile:?}"
        );
        assert_holds(&module.binary(), &["used static"], profile);
    }
}

#[test]
fn a_program_cannot_supply_a_required_static() {
    let source = "
        #[linkage::required] static LEVEL: u8;
        #[linkage::overrides(LEVEL)] static HIGH: u8 = 3;
        shell::entry!(main);
        fn main() {}";
    let build = Build::new(&conformance::on_shell("supplier", source));
    let error = Target::Emscripten.configure(build).build_error();
    assert!(
        error.contains("supply this one from a library crate"),
        "{error}"
    );
}
