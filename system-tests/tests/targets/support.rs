//! Targets without a linker here: one that is supported, and one that is not.

use linkage_testkit::targets::conformance;
use linkage_testkit::{Build, Package, Toolchain};

#[test]
fn illumos_compiles() {
    for profile in conformance::PROFILES {
        let library = Build::of_folder("conformance/network")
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

#[test]
fn unknown_target_is_a_compile_error() {
    let source = "#![no_std]\n#[linkage::set] pub static NUMBERS: linkage::Set<u32>;";
    let error = Build::new(&Package::lib("numbers", source))
        .toolchain(Toolchain::Cross)
        .target("powerpc64-ibm-aix")
        .build_error();
    assert!(
        error.contains("linkage does not support this target"),
        "{error}"
    );
    assert!(error.contains("due to 1 previous error"), "{error}");
}
