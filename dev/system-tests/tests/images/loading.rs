//! Finding, pinning and reading images, however they were linked and loaded.

use std::fs;

use linkage_testkit::targets::Target;
use linkage_testkit::{Artifact, Build, Linker, Package, Profile, Run, Toolchain};

use crate::{VISITED, framework, host, loader, plugin};

const RACED: &str = "handed over: true, refused: true, refused and still loaded: 0\n";

fn racing_host() -> Package {
    loader(include_str!("fixtures/racing_host.rs"), &framework("1.2.0"))
}

fn mismatched() -> Package {
    Package::cdylib("mismatched", include_str!("fixtures/plugin.rs"))
        .dependency(&framework("2.0.0"))
}

fn visit(host: &Artifact, plugin: &Artifact) -> String {
    host.command().arg(plugin.path()).succeed().stdout
}

#[test]
fn stripped_plugins_are_visited_under_every_linker_and_stay_loaded() {
    for linker in Linker::ALL {
        let [host, plugin] = [host(), plugin()]
            .map(|package| Build::new(&package).linker(linker).stripped().build());
        assert_eq!(visit(&host, &plugin), VISITED, "{linker:?}");
    }
}

#[test]
fn optimised_plugins_are_visited_without_their_section_headers() {
    let plugin = Build::new(&plugin()).profile(Profile::FatLto).build();
    std::process::Command::new("llvm-objcopy-19")
        .arg("--strip-sections")
        .arg(plugin.path())
        .succeed();
    assert!(plugin.binary().sections().is_empty());

    assert_eq!(
        visit(&Build::new(&host()).non_pie().build(), &plugin),
        VISITED
    );
}

#[test]
fn a_plugin_runs_no_code_of_ours_when_it_is_loaded() {
    let constructors = |package: &Package| {
        let library = Build::new(package).build().binary();
        library
            .section(".init_array")
            .map(|section| section.bytes.len())
    };
    let plain = Package::cdylib(
        "plain",
        "#[unsafe(no_mangle)] extern \"C\" fn f() { println!() }",
    );
    assert!(
        constructors(&plugin().linkage_feature("std")) <= constructors(&plain.without_linkage())
    );
}

#[test]
fn visiting_is_safe_while_another_thread_loads_and_unloads() {
    let [host, plugin, mismatched] = [racing_host(), plugin(), mismatched()]
        .map(|package| Build::new(&package).stripped().build());
    let finished = host
        .command()
        .args([plugin.path(), mismatched.path()])
        .succeed();
    assert_eq!(finished.stdout, RACED);
}

#[test]
fn a_rust_function_from_another_compiler_is_not_taken_on_trust() {
    let source = r#"
        fn main() {
            let _plugin = unsafe { libloading::Library::new(std::env::args().nth(1).unwrap()) }.unwrap();
            framework::NUMBERS.for_each_image(|_, entries| println!("{:?}", entries.map(|all| all.len())));
            framework::COMMANDS.for_each_image(|_, entries| {
                println!("{:?}", entries.map(|all| all.len()).map_err(|error| error.to_string()))
            });
        }"#;
    let host = Build::new(&loader(source, &framework("1.2.0"))).build();
    let plugin = Build::new(&plugin()).toolchain(Toolchain::Msrv).build();

    let refusal =
        "`Command.run` cannot be proved the same in both images, as different compilers built them";
    let printed = visit(&host, &plugin);
    assert!(
        printed.starts_with(&format!("Ok(0)\nOk(2)\nOk(0)\nErr(\"{refusal}")),
        "{printed}"
    );
}

/// Runs the first package under Wine, with the others beside it.
fn on_windows(packages: &[Package]) -> String {
    let build = |package| {
        Target::WindowsGnu
            .configure(Build::new(package))
            .stripped()
            .build()
    };
    let host = build(&packages[0]);
    for library in packages[1..].iter().map(build) {
        fs::copy(
            library.path(),
            host.folder().join(library.path().file_name().unwrap()),
        )
        .unwrap();
    }
    Target::WindowsGnu.run(&host)
}

#[test]
fn windows_plugins_are_visited_and_stay_loaded() {
    assert_eq!(on_windows(&[host(), plugin()]), VISITED);
}

#[test]
fn visiting_is_safe_on_windows_while_another_thread_loads_and_unloads() {
    assert_eq!(on_windows(&[racing_host(), plugin(), mismatched()]), RACED);
}

#[test]
fn on_macos_the_host_asks_dyld_and_the_plugin_lists_its_sets() {
    let build = |package| {
        Target::Aarch64MacOs
            .configure(Build::new(&package))
            .build()
            .binary()
    };
    assert!(build(host()).contains(b"__dyld_get_image_header"));
    let listed = build(plugin())
        .section("__linkage_sets")
        .expect("the list of sets");
    assert_eq!(listed.bytes.len(), 4 * 8);
}

#[test]
fn a_target_without_a_loader_refuses_the_call() {
    let source = "#[unsafe(no_mangle)] extern \"C\" fn visit() { framework::NUMBERS.for_each_image(|_, _| {}) }";
    let module = Package::cdylib("module", source)
        .linkage_feature("std")
        .dependency(&framework("1.2.0"));
    let error = Target::Wasm.configure(Build::new(&module)).build_error();
    assert!(error.contains("`for_each_image` needs a loader"), "{error}");
}
