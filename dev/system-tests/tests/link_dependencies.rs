//! One line links every crate that a compilation was given.

use linkage_testkit::{Build, Package};

fn registry() -> Package {
    Package::lib(
        "registry",
        "#[linkage::set] pub static NAMES: linkage::OrderedSet<&str>;",
    )
}

fn plugin(name: &str) -> Package {
    Package::lib(
        name,
        &format!("linkage::submit!(registry::NAMES, {name:?});"),
    )
    .dependency(&registry())
}

/// A package with a dependency of each kind, whose program, unit test and doctest print the entries they see.
fn package(arguments: &str) -> Package {
    let report = r#"let mut names = Vec::from_iter(registry::NAMES.iter().copied()); names.sort(); println!("<{}>", names.join(" "));"#;
    let line = format!("linkage::link_dependencies!({arguments});");
    let main = format!(
        "#![deny(warnings, unused_extern_crates)] {line} fn main() {{ {report} }} #[test] fn test() {{ main() }}"
    );
    let library = format!(
        "//! ```standalone_crate\n//! {line} fn main() {{ assert_eq!(registry::NAMES.len(), 6) }}\n//! ```\n\
        linkage::submit!(registry::NAMES, \"own\");"
    );
    // These are written out as dependencies of a crate that nothing names, and then reached by their paths.
    let written = ["optional", "unix", "windows"]
        .iter()
        .fold(Package::lib("unnamed", ""), |all, name| {
            all.dependency(&plugin(name))
        });
    Package::bin("app", &main)
        .file("src/lib.rs", &library)
        .dependency(&registry())
        .dependency(&plugin("plain"))
        .dependency_as("match", &plugin("renamed"))
        .dependency(&Package::proc_macro("derives", "").without_linkage())
        .dependency(&written)
        .dev_dependency(&plugin("testing"))
        .manifest(
            "optional = { path = '../optional-0.1.0', optional = true }
            [target.'cfg(unix)'.dependencies]
            unix.path = '../unix-0.1.0'
            [target.'cfg(windows)'.dependencies]
            windows.path = '../windows-0.1.0'",
        )
}

#[test]
fn every_kind_of_dependency_is_linked() {
    let build = Build::new(&package(""));
    assert_eq!(build.build().run(), "<own plain renamed unix>\n");

    let build = build.cargo_arg("--features=optional");
    assert_eq!(build.build().run(), "<optional own plain renamed unix>\n");
    let tested = build.cargo("test", &["--", "--nocapture"]).stdout;
    assert!(
        tested.contains("<optional own plain renamed testing unix>"),
        "{tested}"
    );
    assert!(tested.contains("src/lib.rs - (line 1) ... ok"), "{tested}");
}

#[test]
fn exceptions_are_left_out() {
    let build = Build::new(&package("except = [r#match, app, windows,]"));
    assert_eq!(build.build().run(), "<plain unix>\n");
}

#[test]
fn clippy_and_rustdoc_take_it() {
    let build = Build::new(&package(""));
    for (tool, verb) in [("clippy", "Checking app"), ("doc", "Documenting app")] {
        let finished = build.cargo(tool, &["--bin=app", "--no-deps"]);
        assert!(finished.stderr.contains(verb), "{finished}");
    }
}
