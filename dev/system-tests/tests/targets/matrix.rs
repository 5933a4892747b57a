//! The conformance program on every target, in three profiles. `several_crates` has the plain build for this machine.

use linkage_testkit::targets::conformance::USED_ITEMS;
use linkage_testkit::targets::{Target, conformance};
use linkage_testkit::{Binary, Profile, for_targets};

/// Plain `release` optimises each crate, and still leaves the linker to join them.
pub const PROFILES: [Profile; 3] = [Profile::Dev, Profile::Release, Profile::FatLto];

for_targets! { prints_the_expected_output:
    native_msrv = NativeMsrv,
    native_portable = NativePortable,
    aarch64_linux = Aarch64Linux,
    powerpc_linux = PowerPcLinux,
    i686_linux = I686Linux,
    musl = Musl,
    windows_gnu = WindowsGnu,
    windows_gnu_dll = WindowsGnuDll,
    windows_msvc = WindowsMsvc,
    uefi = Uefi,
    wasm = Wasm,
    wasi_command = WasiCommand,
    wasi_library = WasiLibrary,
    emscripten = EmscriptenWithExit,
    cortex_m3 = CortexM3,
    cortex_m0 = CortexM0,
    riscv = RiscV,
}

for_targets! { links_with_every_entry:
    android = Android,
    freebsd = FreeBsd,
    fuchsia = Fuchsia,
    ios = Ios,
    uefi_32_bit = Uefi32,
}

#[test]
fn address_sanitizer() {
    for profile in PROFILES {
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
    for profile in PROFILES {
        let (program, report) = conformance::run(target, profile);
        report.assert_equals(&conformance::expected(), profile);
        assert_holds(&program.binary(), &USED_ITEMS, profile);
        assert_no_warnings(target, profile);
    }
}

#[track_caller]
fn assert_no_warnings(target: Target, profile: Profile) {
    let warnings = conformance::warnings(target, profile);
    assert!(warnings.is_empty(), "{profile:?}: {warnings:#?}");
}

fn links_with_every_entry(target: Target) {
    for profile in PROFILES {
        let library = conformance::build(target, profile).binary();
        // Only an entry, an init function or a fini function of `network` leads to each of these.
        let registered = [
            "modem",
            "tests the link",
            "network::listen",
            "network::link_down",
        ];
        assert_holds(&library, &registered, profile);
        assert_holds(&library, &USED_ITEMS, profile);
        assert_no_warnings(target, profile);
    }
}

#[track_caller]
pub fn assert_holds(file: &Binary, texts: &[&str], profile: Profile) {
    let dropped: Vec<_> = texts
        .iter()
        .filter(|text| !file.contains(text.as_bytes()))
        .collect();
    assert!(
        dropped.is_empty(),
        "{profile:?}: the linker dropped {dropped:?}"
    );
}
