//! One line links every crate that a compilation was given.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use linkage_testkit::{Build, Package, Run};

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

#[test]
fn rustc_alone_takes_it_with_arguments_in_a_file() {
    // This test depends on `linkage`, so cargo has built that beside it.
    let built = std::env::current_exe().unwrap().with_file_name("");
    let is_library = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("liblinkage-") && name.ends_with(".rlib")
    };
    let files = fs::read_dir(&built)
        .unwrap()
        .map(|file| file.unwrap().path());
    let linkage = files
        .filter(is_library)
        .max_by_key(|path| path.metadata().unwrap().modified().unwrap());

    let folder = tempfile::tempdir().unwrap();
    let compile = |name: &str, source: &str, arguments: &str| {
        let (linkage, built) = (linkage.as_ref().unwrap().display(), built.display());
        let arguments = format!(
            "--edition=2024\n--extern\nlinkage={linkage}\n-Ldependency={built}\n{arguments}"
        );
        fs::write(folder.path().join(name), source).unwrap();
        fs::write(folder.path().join("arguments"), arguments).unwrap();
        Command::new("rustc")
            .current_dir(&folder)
            .args([name, "@arguments"])
            .succeed();
    };
    let plugin = r#"#[linkage::init(unsafe)] fn start() { print!("linked") }"#;
    compile("plugin.rs", plugin, "--crate-type=lib");
    compile(
        "app.rs",
        "linkage::link_dependencies!(); fn main() {}",
        "--extern=plugin=libplugin.rlib",
    );
    assert_eq!(
        Command::new(folder.path().join("app")).succeed().stdout,
        "linked"
    );
}
