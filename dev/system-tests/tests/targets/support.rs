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

/// Expects one error, which holds `message`.
#[track_caller]
pub fn assert_refused(target: Target, source: &str, message: &str) {
    let error = target
        .configure(Build::new(&Package::lib("refused", source)))
        .build_error();
    assert!(error.contains(message), "{error}");
    assert!(error.contains("due to 1 previous error"), "{error}");
}
