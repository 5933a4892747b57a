//! The limits that `docs/overriding.md` states about linking.

use std::process::Command;

use linkage_testkit::object::{Object, ObjectSymbol};
use linkage_testkit::targets::Target;
use linkage_testkit::{Artifact, Build, CBuild, Linker, Package, Run};

use crate::{freestanding, weak};

#[test]
fn a_shared_library_does_not_export_a_named_default() {
    let source = r#"#[unsafe(no_mangle)] extern "C" fn exported() -> u8 { named_defaults::kept::function() }"#;
    let library = Package::cdylib("exports_weak", source).dependency(&weak::named_defaults());
    let binary = Build::new(&library).build().binary();
    let file = binary.file();
    let is_exported = |name| {
        file.dynamic_symbols()
            .any(|symbol| symbol.name() == Ok(name))
    };
    assert!(binary.symbol("kept_function").is_some());
    assert_eq!(
        ["exported", "kept_function"].map(is_exported),
        [true, false]
    );
}

#[test]
fn weak_and_unnamed_aligned_items_do_not_cross_a_rust_dylib_boundary() {
    let items = "
        #[linkage::linkage(weak)] pub fn hook() {}
        #[linkage::linkage(align = 64)] pub static TABLE: u8 = 1;
        #[linkage::linkage(align = 64, unsafe, name = \"named_table\")] pub static NAMED: u8 = 1;";
    let library = Package::bin("dynamic", "fn main() {}")
        .file("src/lib.rs", items)
        .manifest("[lib]\ncrate-type = ['dylib']");
    let main = "fn main() { dynamic::hook(); assert_eq!(dynamic::TABLE, dynamic::NAMED); }";
    let error = Build::new(&Package::bin("across", main).dependency(&library))
        .linker(Linker::Lld)
        .build_error();
    for item in ["_hook", "_TABLE"] {
        let is_missing =
            |line: &str| line.contains("undefined symbol: linkage_") && line.ends_with(item);
        assert!(error.lines().any(is_missing), "{error}");
    }
    assert!(!error.contains("named_table"), "{error}");
}

#[test]
fn an_override_in_a_c_archive_needs_whole_archive() {
    let object = CBuild::new("unsigned char for_c_function(void) { return 'c'; }").object();
    let archive = Artifact::named("liboverride.a");
    Command::new("ar")
        .arg("rcs")
        .args([archive.path(), object.path()])
        .succeed();
    let program = freestanding::program(
        "archived",
        "",
        "putchar(named_defaults::for_c::function().into())",
    )
    .dependency(&weak::named_defaults());
    let build = freestanding::build(&program);

    assert_eq!(build.clone().link(&archive).build().run(), "d");
    let whole = build
        .link_arg("-Wl,--whole-archive")
        .link(&archive)
        .link_arg("-Wl,--no-whole-archive");
    assert_eq!(whole.build().run(), "c");
}

#[test]
fn an_override_in_a_dependency_that_is_never_named_is_left_out() {
    let defaults = weak::named_defaults();
    let sibling = freestanding::library("sibling", weak::RUST_OVERRIDES).dependency(&defaults);
    for (items, expected) in [("", "d"), ("use sibling as _;", "r")] {
        let main = "putchar(named_defaults::for_rust::function().into())";
        let program = freestanding::program("unnamed", items, main)
            .dependency(&defaults)
            .dependency(&sibling);
        assert_eq!(freestanding::build(&program).build().run(), expected);
    }
}

#[test]
fn without_stable_assembly_a_weak_item_cannot_have_a_name() {
    for target in [Target::PowerPcLinux, Target::Wasm] {
        let error = target
            .configure(Build::new(&weak::named_defaults()))
            .build_error();
        assert!(
            error.contains("a `weak` item cannot have a `name`"),
            "{target:?}: {error}"
        );
    }
}
