//! The macros work in crates that are strict, old, or know the library by another name.

use linkage_testkit::{Build, Package};

const SETS: &str = include_str!("fixtures/user_crates/sets.rs");
const PLACEMENT: &str = include_str!("fixtures/user_crates/placement.rs");
const INIT: &str = include_str!("fixtures/user_crates/init.rs");
const SAFE_REST: &str = include_str!("fixtures/user_crates/safe_rest.rs");

/// A library's source that uses every macro, under these crate attributes.
fn every_macro(attributes: &str) -> String {
    format!("//! A user's crate.\n{attributes}\n{SETS}{PLACEMENT}{INIT}")
}

/// Makes every macro call go through `path` in place of `linkage`. `submit!` needs no `crate =` to find its way.
fn through(path: &str, source: &str) -> String {
    let mut source = source.to_owned();
    for attribute in ["linkage", "set"] {
        source = source.replace(
            &format!("#[linkage::{attribute}]"),
            &format!("#[linkage::{attribute}()]"),
        );
    }
    let with_crate_parameter = |line: &str| match line.strip_suffix(")]") {
        Some(start) if start.contains("#[linkage::") => {
            let separator = if start.ends_with('(') { "" } else { ", " };
            format!("{start}{separator}crate = {path})]\n")
        }
        _ => format!("{line}\n"),
    };
    source
        .lines()
        .map(with_crate_parameter)
        .collect::<String>()
        .replace("linkage::", &format!("{path}::"))
}

#[track_caller]
fn assert_works(library: &Package) {
    let main = r#"fn main() { println!("{} {:?}", user::total(), user::STAGE) }"#;
    let app = Package::bin("app", main)
        .without_linkage()
        .dependency(library);
    let program = Build::new(&app).build();

    assert_eq!(program.run(), "30 12\n");
    let binary = program.binary();
    assert_eq!(
        binary
            .section("user_data")
            .expect("the placed static")
            .bytes,
        b"banner"
    );
    assert!(binary.section("user_code").is_some());
}

#[test]
fn a_crate_may_be_no_std() {
    assert_works(&Package::lib("user", &every_macro("#![no_std]")));
}

#[test]
fn a_program_may_have_neither_std_nor_an_allocator() {
    let runtime = r#"
        #[link(name = "c")]
        unsafe extern "C" {
            safe fn abort() -> !;
        }

        #[panic_handler]
        fn panic(_: &core::panic::PanicInfo) -> ! { abort() }

        #[unsafe(no_mangle)]
        extern "C" fn rust_eh_personality() {}

        #[unsafe(no_mangle)]
        extern "C" fn main() -> u32 { total() + STAGE.load(core::sync::atomic::Ordering::Relaxed) }
    "#;
    let app = Package::bin("app", &(every_macro("#![no_std] #![no_main]") + runtime));
    let program = Build::new(&app).rustflag("-Cpanic=abort").build();

    assert_eq!(program.command().status().unwrap().code(), Some(30 + 12));
}

#[test]
fn a_crate_that_never_writes_unsafe_may_forbid_unsafe_code() {
    let source = format!("#![forbid(unsafe_code)]\n{SETS}{PLACEMENT}{SAFE_REST}");
    let table =
        r#"linkage::vector_table! { #[section = "vectors"] pub unsafe mod vectors { TICK } }"#;
    let user = Package::lib("user", &source).dependency(&Package::lib("device", table));
    assert_works(&user);
}

#[test]
fn a_crate_may_forbid_warnings() {
    assert_works(&Package::lib("user", &every_macro("#![forbid(warnings)]")));
    assert_works(&Package::lib(
        "user",
        &every_macro("#![forbid(unused, nonstandard_style)]"),
    ));
}

#[test]
fn a_crate_may_be_on_an_older_edition() {
    for edition in [2018, 2021] {
        assert_works(&Package::lib("user", &every_macro("#![deny(warnings)]")).edition(edition));
    }
}

#[test]
fn clippy_and_rustcs_optional_lints_find_nothing_in_the_generated_code() {
    let lints = "
        #![deny(warnings, clippy::pedantic, clippy::nursery, clippy::undocumented_unsafe_blocks)]
        #![deny(missing_docs, missing_debug_implementations, rust_2018_idioms, unreachable_pub)]
        #![deny(trivial_casts, unused_lifetimes, unused_qualifications, unused_results)]
    ";
    let build = Build::new(&Package::lib("user", &every_macro(lints)));
    for build in [build.clone().cfg("linkage_portable"), build] {
        let finished = build.cargo("clippy", &[]);
        assert!(finished.stderr.contains("Checking user"), "{finished}");
    }
}

/// The first page that `cargo doc` writes.
fn index_page(build: &Build, arguments: &[&str]) -> String {
    let finished = build.cargo("doc", &[&["--no-deps"], arguments].concat());
    let mut lines = finished.stderr.lines();
    let path = lines.find_map(|line| line.trim().strip_prefix("Generated "));
    std::fs::read_to_string(path.unwrap()).unwrap()
}

/// For a program, that is what `cargo doc` shows unasked.
#[test]
fn the_private_items_in_rustdoc_are_the_users_own() {
    let framework = Package::lib("framework", include_str!("fixtures/editor/framework.rs"));
    let app = Package::bin("app", include_str!("fixtures/editor/app.rs")).dependency(&framework);
    for package in [framework, app] {
        let index = index_page(&Build::new(&package), &["--document-private-items"]);
        let is_listed = |kind| index.contains(&format!("href=\"{kind}"));
        assert!(is_listed("static."), "{index}");
        for ours in ["__linkage", "static._", "constant._", "macro._", "struct._"] {
            assert!(!is_listed(ours), "{ours} in {index}");
        }
    }
}

#[test]
fn rustdoc_shows_a_users_items_with_their_comments_and_nothing_else() {
    let user = Package::lib("user", &every_macro("#![deny(missing_docs)]"));
    let index = index_page(&Build::new(&user).env("RUSTDOCFLAGS", "-Dwarnings"), &[]);

    for comment in ["Every job.", "A public entry.", "A public init function."] {
        assert!(index.contains(comment), "{comment}");
    }
    assert!(
        !index.contains("id=\"macros\"") && !index.contains("id=\"reexports\""),
        "{index}"
    );
}

#[test]
fn the_dependency_may_be_renamed() {
    assert_works(&Package::lib("user", &through("linker", &every_macro(""))).linkage_as("linker"));
}

#[test]
fn a_crate_may_reach_the_macros_through_a_frameworks_re_export() {
    let framework = Package::lib("framework", "pub use linkage as link;");
    let user = Package::lib("user", &through("framework::link", &every_macro("")));
    assert_works(&user.without_linkage().dependency(&framework));
}

#[test]
fn a_frameworks_own_macros_may_hide_the_library() {
    let framework = r#"
        #[doc(hidden)]
        pub use linkage as __linkage;

        #[linkage::set]
        pub static NAMES: linkage::Set<&'static str>;

        #[macro_export]
        macro_rules! plugin {
            ($name:literal) => {
                $crate::__linkage::submit!($crate::NAMES, $name, crate = $crate::__linkage);

                const _: () = {
                    #[$crate::__linkage::entry($crate::NAMES, crate = $crate::__linkage)]
                    static NAME: &str = $name;

                    #[$crate::__linkage::init(unsafe, crate = $crate::__linkage)]
                    fn announce() { println!("{} is loaded", $name) }
                };
            };
        }
    "#;
    let source = r#"
        framework::plugin!("gzip");
        fn main() { println!("{:?}", framework::NAMES) }
    "#;
    let app = Package::bin("app", source)
        .without_linkage()
        .dependency(&Package::lib("framework", framework));

    assert_eq!(
        Build::new(&app).build().run(),
        "gzip is loaded\n[\"gzip\", \"gzip\"]\n"
    );
}
