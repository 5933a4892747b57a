//! Sets and init functions belong to one image, and nothing outlives it.

use linkage_testkit::object::{Object, ObjectSymbol};
use linkage_testkit::{Artifact, Build, CBuild, Linker, Package, Profile, Run};

fn host(source: &str) -> Artifact {
    CBuild::new(source).arg("-ldl").program()
}

/// A shared library that adds `items` to its own copy of a framework.
fn plugin(name: &str, items: &str) -> Build {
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
    Build::new(&Package::cdylib(name, &source).dependency(&framework))
}

#[test]
fn an_empty_set_in_one_library_does_not_see_a_full_one_in_another() {
    let host = host(include_str!("fixtures/global_host.c"));
    for linker in Linker::ALL {
        let full = plugin("full", "linkage::submit!(framework::WEIGHTS, 5);")
            .linker(linker)
            .build();
        let empty = plugin("empty", "").linker(linker).build();

        let finished = host.command().args([full.path(), empty.path()]).succeed();
        assert_eq!(
            finished.stdout, "full: init\nempty: init\ntotal 5\ntotal 0\n",
            "{linker:?}"
        );
    }
}

#[test]
fn a_shared_library_exports_only_what_its_author_did() {
    for linker in Linker::ALL {
        let library = plugin("full", "linkage::submit!(framework::WEIGHTS, 5);")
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
