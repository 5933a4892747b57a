//! Sets and init functions belong to one image, and nothing outlives it.

use std::fs;
use std::process::Command;

use linkage_testkit::object::{Object, ObjectSymbol};
use linkage_testkit::{Artifact, Build, CBuild, Linker, Package, Profile, Run};

fn host(source: &str) -> Artifact {
    CBuild::new(source).arg("-ldl").program()
}

const ENTRY: &str = "linkage::submit!(framework::WEIGHTS, 5);";

/// A library that adds `items` to its own copy of a framework.
///
/// All plugins are built in one folder, so that the framework is one crate and its set has one section name.
fn plugin(kind: fn(&str, &str) -> Package, name: &str, items: &str) -> Build {
    let framework = Package::lib(
        "framework",
        "#[linkage::set] pub static WEIGHTS: linkage::Set<u32>;",
    );
    let source = format!(
        r#"{items}
        #[linkage::init(unsafe)]
        fn announce() {{ println!("{name}: init") }}

        #[unsafe(no_mangle)]
        extern "C" fn plugin_total() -> u32 {{ framework::WEIGHTS.iter().sum() }}"#
    );
    Build::new(&kind("plugin", &source).dependency(&framework))
}

/// Has the C compiler make a shared library of an archive.
///
/// rustc would make every symbol private that it does not export. Here only Rust's mangled symbols are, so that the
/// set's static is each library's own, and nothing but their visibility keeps the set's bounds private.
fn linked_by_c(archive: &Artifact, linker: Linker) -> Artifact {
    let library = Artifact::named("libplugin.so");
    let script = library.folder().join("exports");
    fs::write(&script, "{ local: _ZN*; _R*; };").unwrap();
    // These two protect the bounds themselves, which their older versions did not.
    let visible_bounds = matches!(linker, Linker::Lld | Linker::Bfd)
        .then_some("-Wl,-z,start-stop-visibility=default");
    Command::new("cc")
        .arg(format!("-Wl,--version-script={}", script.display()))
        .args(visible_bounds)
        .args([
            "-shared",
            "-B/usr/lib/llvm-19/bin",
            linker.driver_flag(),
            "-Wl,--strip-debug,--gc-sections",
            "-Wl,--whole-archive",
        ])
        .arg(archive.path())
        .args(["-Wl,--no-whole-archive", "-o"])
        .arg(library.path())
        .succeed();
    library
}

#[test]
fn an_empty_set_in_one_library_does_not_see_a_full_one_in_another() {
    let host = host(include_str!("fixtures/global_host.c"));
    let plugins = |kind| [plugin(kind, "full", ENTRY), plugin(kind, "empty", "")];
    let archives = plugins(Package::staticlib).map(|it| it.build());

    for linker in Linker::ALL {
        let by_rustc = plugins(Package::cdylib).map(|it| it.linker(linker).build());
        let by_c = archives.each_ref().map(|it| linked_by_c(it, linker));
        for (driver, [full, empty]) in [("rustc", by_rustc), ("cc", by_c)] {
            let finished = host.command().args([full.path(), empty.path()]).succeed();
            assert_eq!(
                finished.stdout, "full: init\nempty: init\ntotal 5\ntotal 0\n",
                "{linker:?}, run by {driver}"
            );
        }
    }
}

#[test]
fn a_shared_library_exports_only_what_its_author_did() {
    for linker in Linker::ALL {
        let library = plugin(Package::cdylib, "full", ENTRY)
            .linker(linker)
            .build()
            .binary();
        let file = library.file();
        let visible = file.dynamic_symbols().filter(|symbol| symbol.is_global());
        let names = visible.map(|symbol| symbol.name().unwrap());
        let ours: Vec<_> = names
            .filter(|name| name.contains("linkage") || name.contains("plugin"))
            .collect();
        assert_eq!(ours, ["plugin_total"], "{linker:?}");
    }
}

#[test]
fn a_library_that_is_unloaded_and_loaded_again_starts_afresh() {
    let one_round = "init: first, 2 entries\n\
                     init: second\n\
                     host: total 42\n\
                     fini: next to last, 2 entries\n\
                     fini: last\n\
                     host: unloaded\n";
    let host = host(include_str!("fixtures/reloading_host.c"));
    let plugin = Build::new(&Package::cdylib(
        "plugin",
        include_str!("../../../tests/fixtures/plugin.rs"),
    ));

    let builds = Linker::ALL.map(|linker| plugin.clone().linker(linker));
    let more = [
        plugin.clone().profile(Profile::FatLto),
        plugin.cfg("linkage_portable"),
    ];
    for build in builds.into_iter().chain(more) {
        let finished = host.command().arg(build.build().path()).succeed();
        assert_eq!(finished.stdout, one_round.repeat(2), "{build:?}");
    }
}
