//! What crosses the boundary of a Rust `dylib` is right, or fails the link with the remedy.

use linkage_testkit::targets::{Target, run_with_windows_dylibs};
use linkage_testkit::{Build, Linker, Package, Profile};

const FRAMEWORK: &str = r#"
    #[linkage::set] pub static NUMBERS: linkage::Set<u8>;
    #[linkage::set] pub static PORTS: linkage::Map<&'static str, u16>;
    #[linkage::set(per_image)] pub static OWN: linkage::Set<u8>;
    #[linkage::linkage(weak)] pub fn answer() -> u8 { 0 }
    #[linkage::linkage(weak)] pub static LIMIT: u8 = 0;
    #[linkage::init(unsafe)] pub fn start() { print!("start ") }
    #[linkage::fini(unsafe)] pub fn stop() { print!(" stop") }
    pub fn report() -> String { format!("{NUMBERS:?} {PORTS:?} {} {LIMIT}", answer()) }
"#;

/// Each depends on the framework's image, with a part of the message for when it is outside that.
const DEPENDENTS: [(&str, &str); 5] = [
    (
        "linkage::submit!(framework::NUMBERS, 1);",
        "outside_the_dylib_of_its_set.NUMBERS",
    ),
    (
        r#"#[linkage::entry(framework::PORTS, key = "a")] static PORT: u16 = 2;"#,
        "outside_the_dylib_of_its_set.PORTS",
    ),
    (
        "#[linkage::overrides(framework::answer)] fn three() -> u8 { 3 }",
        "dylib_of_its_weak_default.answer",
    ),
    (
        "#[linkage::overrides(framework::LIMIT)] static FOUR: u8 = 4;",
        "dylib_of_its_weak_default.LIMIT",
    ),
    (
        r#"#[linkage::fini(unsafe, after = framework::stop)] fn last() { print!(" last") }"#,
        "cannot_run_after_one_in_another_dylib",
    ),
];

fn all_dependents() -> String {
    DEPENDENTS.map(|(items, _)| items).join("\n")
}

fn framework() -> Package {
    Package::dylib("framework", FRAMEWORK)
}

fn dynamic(package: &Package) -> Build {
    Build::new(package).rustflag("-Cprefer-dynamic")
}

fn program(items: &str) -> Package {
    let main = r#"fn main() { print!("{}", framework::report()) }"#;
    Package::bin("program", &format!("{items} {main}"))
}

/// The framework and all that depends on its image, in one `dylib`.
fn bundle() -> Package {
    let framework = Package::lib("framework", FRAMEWORK);
    let source = format!("pub use framework::*; {}", all_dependents());
    Package::dylib("bundle", &source).dependency(&framework)
}

const BUNDLED: &str = "start [1] {\"a\": 2} 3 4 stop last";

#[track_caller]
fn assert_all_refused(build: &Build) {
    let error = build.build_error();
    for (_, message) in DEPENDENTS {
        assert!(error.contains(message), "{message}: {error}");
    }
}

#[test]
fn a_program_cannot_depend_on_being_in_the_frameworks_dylib() {
    let program = dynamic(&program(&all_dependents()).dependency(&framework()));
    for linker in Linker::ALL {
        assert_all_refused(&program.clone().linker(linker));
    }
    assert_all_refused(&program.profile(Profile::Release));
}

#[test]
fn nor_can_another_dylib() {
    let plugin = dynamic(&Package::dylib("plugin", &all_dependents()).dependency(&framework()));
    for linker in [Linker::Lld, Linker::Gold, Linker::Mold] {
        assert_all_refused(&plugin.clone().linker(linker));
    }
    // GNU ld stops at the first.
    let error = plugin.linker(Linker::Bfd).build_error();
    assert!(
        DEPENDENTS
            .iter()
            .any(|(_, message)| error.contains(message)),
        "{error}"
    );
}

#[test]
fn within_one_dylib_everything_works() {
    let program = program("").dependency_as("framework", &bundle());
    for linker in Linker::ALL {
        assert_eq!(
            dynamic(&program).linker(linker).cargo("run", &[]).stdout,
            BUNDLED,
            "{linker:?}"
        );
    }
}

#[test]
fn and_within_one_windows_dll() {
    let program = program("").dependency_as("framework", &bundle());
    assert_eq!(run_with_windows_dylibs(&program, &["bundle"]), BUNDLED);
}

#[test]
fn a_program_may_add_to_a_set_per_image_and_start_after_a_dylib() {
    let items = r#"
        linkage::submit!(framework::OWN, 1);
        #[linkage::init(unsafe, priority = 0, after = framework::start)] fn next() { print!("next ") }"#;
    let printed = dynamic(&program(items).dependency(&framework()))
        .cargo("run", &[])
        .stdout;
    assert_eq!(printed, "start next [] {} 0 0 stop");
}

#[test]
fn on_windows_nothing_may_be_added_from_outside_the_dylib() {
    let items = all_dependents() + "linkage::submit!(framework::OWN, 1);";
    let build = Target::WindowsGnu.configure(Build::new(&program(&items).dependency(&framework())));
    assert_all_refused(&build);
    let error = build.build_error();
    for message in [
        "dylib_of_its_set.OWN",
        "must_be_in_the_dylib_that_holds_linkage",
    ] {
        assert!(error.contains(message), "{message}: {error}");
    }
}
