//! Rust's own dynamic libraries, where a set's declaration and its entries can be in different images.

use std::path::PathBuf;

use linkage_testkit::{Build, Linker, Package, Run, Toolchain};

use crate::{VISITED, framework, host};

/// Where the shared standard library is.
fn standard_library() -> PathBuf {
    let mut rustc = Toolchain::Current.command("rustc");
    rustc
        .arg("--print=target-libdir")
        .succeed()
        .stdout
        .trim()
        .into()
}

#[test]
fn a_plugin_may_be_a_rust_dylib() {
    let plugin = Package::dylib("plugin", include_str!("fixtures/plugin.rs"))
        .dependency(&framework("1.2.7"));
    let plugin = Build::new(&plugin).rustflag("-Cprefer-dynamic").build();
    let host = Build::new(&host()).build();
    let finished = host
        .command()
        .env("LD_LIBRARY_PATH", standard_library())
        .arg(plugin.path())
        .succeed();
    assert_eq!(finished.stdout, VISITED);
}

#[test]
fn entries_and_init_functions_outside_the_frameworks_dylib_are_found() {
    let framework = Package::dylib(
        "framework",
        r#"#[linkage::set(per_image)] pub static NAMES: linkage::OrderedSet<&str>;
        linkage::submit!(NAMES, "built in");
        #[linkage::init(unsafe)]
        pub fn start() { println!("framework: init") }"#,
    )
    .linkage_feature("std");
    let program = Package::bin(
        "program",
        r#"linkage::submit!(framework::NAMES, "one");
        mod more { linkage::submit!(framework::NAMES, "two"); }
        #[linkage::init(unsafe, after = framework::start)]
        fn start() { println!("program: init") }
        #[linkage::fini(unsafe)]
        fn stop() { println!("program: fini") }
        fn main() {
            framework::NAMES.for_each_image(|image, names| {
                println!("{:?}: {:?}", image.path().file_stem().unwrap(), names.unwrap())
            });
        }"#,
    )
    .dependency(&framework);

    for linker in Linker::ALL {
        let build = Build::new(&program)
            .linker(linker)
            .rustflag("-Cprefer-dynamic");
        assert_eq!(
            build.cargo("run", &[]).stdout,
            "framework: init\nprogram: init\n\"program\": [\"one\", \"two\"]\n\"libframework\": [\"built in\"]\nprogram: fini\n",
            "{linker:?}"
        );
    }
}
