//! Two declarations are two sets, and one declaration is one set wherever its crate lies.

use linkage_testkit::{Binary, Build, Package};

/// A crate whose `TESTS` holds one entry: the largest `element`.
fn library(name: &str, element: &str) -> Package {
    let source = format!(
        "#[linkage::set]
         pub static TESTS: linkage::Set<{element}>;
         linkage::submit!(TESTS, {element}::MAX);"
    );
    Package::lib(name, &source)
}

fn app_of(bytes: &Package, words: &Package) -> Build {
    let source = r#"
        linkage::submit!(bytes::TESTS, u8::MAX);
        fn main() { println!("{:x?} {:x?}", bytes::TESTS, words::TESTS) }
    "#;
    Build::new(
        &Package::bin("app", source)
            .dependency_as("bytes", bytes)
            .dependency_as("words", words),
    )
}

const SEPARATE: &str = "[ff, ff] [ffffffffffffffff]\n";

fn set_sections(binary: &Binary) -> Vec<String> {
    let names = binary.sections().into_iter().map(|section| section.name);
    let mut names: Vec<_> = names
        .filter(|name| name.starts_with("linkage_") && name.ends_with("_data"))
        .collect();
    names.sort();
    names
}

#[test]
fn sets_of_one_name_in_two_crates_are_separate() {
    assert_eq!(
        app_of(&library("one", "u8"), &library("two", "u64"))
            .build()
            .run(),
        SEPARATE
    );
}

#[test]
fn sets_in_two_versions_of_one_crate_are_separate() {
    let (old, new) = (
        library("registry", "u8"),
        library("registry", "u64").version("0.2.0"),
    );
    assert_eq!(app_of(&old, &new).build().run(), SEPARATE);
}

#[test]
fn sets_in_a_packages_library_and_program_are_separate() {
    let declaration = "#[linkage::set] pub static TESTS: linkage::Set<u8>;";
    let main = r#"fn main() { println!("{:?} {:?}", tool::TESTS, TESTS) }"#;
    let tool = Package::bin(
        "tool",
        &format!("{declaration} linkage::submit!(TESTS, 2); {main}"),
    )
    .file(
        "src/lib.rs",
        &format!("{declaration} linkage::submit!(TESTS, 1);"),
    );

    assert_eq!(Build::new(&tool).build().run(), "[1] [2]\n");
}

#[test]
fn a_library_linked_twice_into_its_own_unit_tests_has_two_sets() {
    let helper = Package::lib(
        "helper",
        "pub use registry::TESTS; linkage::submit!(TESTS, 2);",
    )
    .manifest("registry = { path = '../registry' }")
    .folder("helper");
    let source = "
        #[linkage::set]
        pub static TESTS: linkage::Set<u8>;
        linkage::submit!(TESTS, 1);

        #[test]
        fn each_copy_has_its_own_entries() {
            assert_eq!(TESTS[..], [1]);
            assert_eq!(helper::TESTS.len(), 2);
        }
    ";
    let registry = Package::lib("registry", source)
        .folder("registry")
        .dev_dependency(&helper);

    let finished = Build::new(&registry).cargo("test", &["--lib"]);
    assert!(
        finished
            .stdout
            .contains("each_copy_has_its_own_entries ... ok"),
        "{finished}"
    );
}

#[test]
fn a_set_has_the_same_entries_wherever_its_crate_lies() {
    let inside_the_workspace = "app-0.1.0/crates/one";
    let outside_it = "far/away/one";
    let vendored = "app-0.1.0/vendor/one-0.1.0";

    for folder in [inside_the_workspace, outside_it, vendored] {
        let program = app_of(&library("one", "u8").folder(folder), &library("two", "u64")).build();
        assert_eq!(program.run(), SEPARATE, "{folder}");
    }
}

#[test]
fn a_set_has_the_same_section_wherever_its_workspace_lies() {
    let [here, there] = ["here", "far/away"].map(|root| {
        let one = library("one", "u8").folder(&format!("{root}/crates/one"));
        let source = "#[linkage::set] static OWN: linkage::Set<u8>; fn main() { print!(\"{:?} {OWN:?}\", one::TESTS) }";
        let program = Build::new(&Package::bin("app", source).folder(root).dependency(&one)).build();
        assert_eq!(program.run(), "[255] []");
        set_sections(&program.binary())
    });

    assert!(here.len() >= 2, "{here:?}");
    assert_eq!(here, there);
}
