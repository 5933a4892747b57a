//! The conformance program on every target, in `dev` and with fat LTO.

use linkage_testkit::Artifact;
use linkage_testkit::targets::{Target, conformance};

macro_rules! for_targets {
    ($check:ident: $($name:ident = $target:ident,)*) => {$(
        #[test]
        fn $name() {
            $check(Target::$target);
        }
    )*};
}

for_targets! { prints_the_expected_output:
    native = Native,
    native_msrv = NativeMsrv,
    native_portable = NativePortable,
    aarch64_linux = Aarch64Linux,
    powerpc_linux = PowerPcLinux,
    windows_gnu = WindowsGnu,
    windows_gnu_dll = WindowsGnuDll,
    windows_msvc = WindowsMsvc,
    uefi = Uefi,
    wasm = Wasm,
    cortex_m3 = CortexM3,
    cortex_m0 = CortexM0,
    riscv = RiscV,
}

for_targets! { links_with_every_entry:
    android = Android,
    freebsd = FreeBsd,
    fuchsia = Fuchsia,
    ios = Ios,
}

#[test]
fn address_sanitizer() {
    for profile in conformance::PROFILES {
        let (program, report) = conformance::run(Target::AddressSanitizer, profile);
        report.assert_equals(&conformance::expected(), profile);
        let is_instrumented = program
            .binary()
            .symbols()
            .iter()
            .any(|symbol| symbol.name.starts_with("asan.module_ctor"));
        assert!(is_instrumented, "{profile:?}");
    }
}

fn prints_the_expected_output(target: Target) {
    for profile in conformance::PROFILES {
        let (program, report) = conformance::run(target, profile);
        report.assert_equals(&conformance::expected(), profile);
        assert_holds(&program, USED_STATIC);
    }
}

fn links_with_every_entry(target: Target) {
    for profile in conformance::PROFILES {
        let library = conformance::build(target, profile);
        // Only an entry, an init function or a fini function of `network` leads to each of these.
        for text in [
            "modem",
            "tests the link",
            "network::listen",
            "network::link_down",
            USED_STATIC,
        ] {
            assert_holds(&library, text);
        }
    }
}

const USED_STATIC: &str = "kept by linkage(used) ok";

#[track_caller]
fn assert_holds(file: &Artifact, text: &str) {
    assert!(
        file.binary().contains(text.as_bytes()),
        "the linker dropped {text:?}"
    );
}
