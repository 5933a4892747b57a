//! The edge of what is supported: targets without a linker here, and refusals.

use linkage_testkit::targets::{Target, conformance};
use linkage_testkit::{Build, Package, Toolchain};

#[test]
fn illumos_compiles() {
    for profile in conformance::PROFILES {
        let library = Build::of_folder("dev/conformance/network")
            .toolchain(Toolchain::Cross)
            .target("x86_64-unknown-illumos")
            .profile(profile)
            .build();
        assert!(
            library.binary().contains(b".init_array.00101"),
            "{profile:?}"
        );
    }
}

/// Systems whose linker scripts or start-up code are not known, and a CPU without atomics.
const PLACEMENT_ONLY: [&str; 3] = [
    "powerpc64-ibm-aix",
    "riscv32imc-esp-espidf",
    "msp430-none-elf",
];

fn library_for(target: &str, source: &str) -> Build {
    Build::new(&Package::lib("library", &format!("#![no_std] {source}")))
        .toolchain(Toolchain::Cross)
        .target(target)
}

#[test]
fn an_unknown_system_can_place_items() {
    let source = r#"
        #[linkage::linkage(unsafe, section = "own_data", used, align = 8)] static ID: [u8; 6] = *b"marked";
        #[linkage::linkage(section = "own_code", used)] fn run() {}"#;
    for target in PLACEMENT_ONLY {
        let binary = library_for(target, source).build().binary();
        for text in ["own_data", "own_code", "marked"] {
            assert!(binary.contains(text.as_bytes()), "{target}: {text}");
        }
    }
}

#[test]
fn an_unknown_system_refuses_the_rest_with_one_error() {
    for target in PLACEMENT_ONLY {
        for item in [
            "#[linkage::set] pub static NUMBERS: linkage::Set<u32>;",
            "#[linkage::init(unsafe)] pub fn start() {}",
            "#[linkage::linkage(weak)] pub fn idle() {}",
        ] {
            let error = library_for(target, item).build_error();
            assert!(error.contains("it can only place items here"), "{error}");
            assert!(error.contains("due to 1 previous error"), "{error}");
        }
    }
}

/// Expects one error, which holds `message`.
#[track_caller]
pub fn assert_refused(target: Target, source: &str, message: &str) {
    let error = target
        .configure(Build::new(&Package::lib("refused", source)))
        .build_error();
    assert!(error.contains(message), "{error}");
    assert!(error.contains("due to 1 previous error"), "{error}");
}
