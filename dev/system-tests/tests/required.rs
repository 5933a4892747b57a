//! A required item takes exactly one override, on every kind of target.

use linkage_testkit::targets::{Target, conformance};
use linkage_testkit::{Build, Linker, Package, Profile};

const FUNCTION: &str = "#[linkage::overrides(clock::now)] fn timer() -> u64 { 7 }";
const STATIC: &str = "#[linkage::overrides(clock::RATE)] static HERTZ: u32 = 50;";

/// A program that never uses the required items, with a library for each of `suppliers`.
fn program(suppliers: &[&str]) -> Package {
    let clock = "#![no_std] #[linkage::required] pub fn now() -> u64; #[linkage::required] pub static RATE: u32;";
    let clock = Package::lib("clock", clock);
    let source = "linkage::link_dependencies!(); shell::entry!(main); fn main() {}";
    let mut program = conformance::on_shell("required", source).dependency(&clock);
    for (number, items) in suppliers.iter().enumerate() {
        let supplier = Package::lib(
            &format!("supplier_{number}"),
            &format!("#![no_std] {items}"),
        );
        program = program.dependency(&supplier.dependency(&clock));
    }
    program
}

fn builds(program: &Package) -> Vec<Build> {
    let native = Build::new(program);
    let mut builds = Vec::from(Linker::ALL.map(|linker| native.clone().linker(linker)));
    builds.push(native.clone().profile(Profile::FatLto));
    let targets = [
        Target::CortexM3,
        Target::PowerPcLinux,
        Target::WindowsGnu,
        Target::WindowsMsvc,
    ];
    builds.extend(targets.map(|target| target.configure(native.clone())));
    builds
}

#[test]
fn none_fails_the_link_with_the_items_name() {
    for (supplier, missing) in [(FUNCTION, "RATE"), (STATIC, "now")] {
        for build in builds(&program(&[supplier])) {
            let error = build.build_error();
            assert!(
                error.contains(&format!("linkage_required_{missing}_needs_one_override")),
                "{build:?}: {error}"
            );
        }
    }
}

#[test]
fn two_fail_the_link_with_the_items_name() {
    for build in builds(&program(&[FUNCTION, STATIC, FUNCTION])) {
        let error = build.build_error();
        assert!(
            error.contains("two_overrides_of.now") || error.contains("required_now"),
            "{build:?}: {error}"
        );
    }
}

#[test]
fn a_wasm_module_without_the_override_cannot_be_loaded() {
    let source = "#[linkage::required] static RATE: u32; #[unsafe(no_mangle)] extern \"C\" fn run() -> u32 { RATE }";
    let module = Target::Wasm
        .configure(Build::new(&Package::cdylib("lacking", source)))
        .build();
    assert!(
        module
            .binary()
            .contains(b"linkage_required_RATE_needs_one_override")
    );
    let node = Target::Wasm.finish(&module);
    assert!(
        !node.status.success() && node.stderr.contains("Import"),
        "{node}"
    );
}
