//! What the file says equals what the conformance program prints.
//!
//! The tests of the targets hold each running program to `expected.txt`, so this compares with that.

use std::process::Command;

use linkage_testkit::targets::{Target, conformance};
use linkage_testkit::{Artifact, Build, Linker, Profile, Run, for_targets, linkage_tool};
use serde_json::{Value, json};

use crate::support::{json, linkage, objcopy};

for_targets! { agrees_with_the_program:
    native = Native,
    native_msrv = NativeMsrv,
    address_sanitizer = AddressSanitizer,
    aarch64_linux = Aarch64Linux,
    powerpc_linux = PowerPcLinux,
    windows_gnu = WindowsGnu,
    windows_gnu_dll = WindowsGnuDll,
    windows_msvc = WindowsMsvc,
    uefi = Uefi,
    cortex_m3 = CortexM3,
    cortex_m0 = CortexM0,
    riscv = RiscV,
    aarch64_macos = Aarch64MacOs,
    x86_64_macos = X86_64MacOs,
    ios = Ios,
    android = Android,
    freebsd = FreeBsd,
    fuchsia = Fuchsia,
}

fn agrees_with_the_program(target: Target) {
    for profile in conformance::PROFILES {
        let file = conformance::build(target, profile);
        assert_sets(&file);
        assert_routines(&file);
        assert_overrides(&file);
    }
}

#[track_caller]
fn assert_sets(file: &Artifact) {
    let expected = conformance::expected();
    assert!(expected.sets().count() > 10);
    for set in expected.sets() {
        assert_eq!(
            set.comparable(&json("dump", file, &[&set.path])),
            set.entries,
            "{}",
            set.path
        );
    }
}

/// Each function prints a line that has its crate and name.
#[track_caller]
fn assert_routines(file: &Artifact) {
    let output = conformance::expected_output();
    let (init, _, fini) = conformance::phases(&output);
    let list = json("list", file, &[]);
    for (phase, printed) in [("init", init), ("fini", fini)] {
        let name = |line: &'_ str| {
            line.split([' ', ','])
                .find(|word| word.contains("::"))
                .map(str::to_owned)
        };
        let ran: Vec<_> = printed.lines().filter_map(name).collect();
        let listed = list[phase].as_array().unwrap().iter();
        let listed: Vec<_> = listed
            .map(|routine| routine["path"].as_str().unwrap().replace("lifecycle::", ""))
            .collect();
        assert_eq!(listed, ran);
    }
}

#[track_caller]
fn assert_overrides(file: &Artifact) {
    let list = json("list", file, &[]);
    let by = |name: &str| {
        let mut defaults = list["weak"].as_array().unwrap().iter();
        defaults
            .find(|each| each["path"] == format!("framework::defaults::{name}"))
            .unwrap()["overridden_by"]
            .clone()
    };
    let found = Value::from_iter(["for_storage", "FOR_NETWORK", "for_nobody"].map(by));
    assert_eq!(
        found,
        json!([
            "storage::overrides::bytes_in",
            "network::overrides::BAUD_RATE",
            null
        ])
    );
}

fn native_build() -> Build {
    Build::of_folder("dev/conformance/app")
}

#[test]
fn every_elf_linker() {
    for linker in [Linker::Bfd, Linker::Gold, Linker::Mold] {
        let file = native_build().linker(linker).build();
        assert_sets(&file);
        assert_routines(&file);
        let hooks = json("dump", &file, &["OPTIONAL_HOOKS"]);
        let present: Vec<_> = hooks
            .as_array()
            .unwrap()
            .iter()
            .map(Value::is_string)
            .collect();
        assert_eq!(
            (present.len(), present.iter().filter(|&&is| is).count()),
            (3, 2),
            "{linker:?}"
        );
    }
}

#[test]
fn static_and_at_a_fixed_address() {
    for build in [native_build().non_pie(), native_build().static_linked()] {
        let file = build.build();
        assert_sets(&file);
        assert_routines(&file);
    }
}

#[test]
fn stripped() {
    for target in [
        Target::Native,
        Target::CortexM3,
        Target::WindowsGnu,
        Target::Aarch64MacOs,
    ] {
        let file = conformance::build(target, Profile::FatLto);
        let mut hooks = json("dump", &file, &["sets::HOOKS"]);
        hooks.as_array_mut().unwrap().sort_by_key(Value::to_string);
        assert_eq!(
            hooks,
            json!(["network::sets::add_hundred", "storage::sets::double"]),
            "{target:?}"
        );

        let stripped = objcopy(
            &file,
            if target == Target::CortexM3 {
                "--strip-all-gnu"
            } else {
                "--strip-all"
            },
        );
        assert_sets(&stripped);
        assert_routines(&stripped);
        assert_overrides(&stripped);
        assert!(
            json("dump", &stripped, &["sets::HOOKS"])[0]
                .as_str()
                .unwrap()
                .starts_with("0x"),
            "{target:?}"
        );
    }
}

#[test]
fn without_section_headers() {
    let stripped = |target| {
        objcopy(
            &conformance::build(target, Profile::FatLto),
            "--strip-sections",
        )
    };
    let file = stripped(Target::Native);
    assert_sets(&file);
    assert_routines(&file);

    let firmware = stripped(Target::CortexM3);
    let listed = Command::new(linkage_tool())
        .arg("list")
        .arg(firmware.path())
        .finish();
    listed.assert_tool_error("has been stripped");
}

#[test]
fn a_fat_file_from_lipo() {
    let [arm, intel] = [Target::Aarch64MacOs, Target::X86_64MacOs]
        .map(|target| conformance::build(target, Profile::FatLto));
    for flags in [&["-create"][..], &["-create", "-fat64"]] {
        let fat = Artifact::named("fat");
        Command::new("llvm-lipo-19")
            .args(flags)
            .args([arm.path(), intel.path()])
            .arg("-output")
            .arg(fat.path())
            .succeed();
        assert_sets(&fat);
        for (architecture, thin) in [("arm64", &arm), ("x86_64", &intel)] {
            let part = json(
                "dump",
                &fat,
                &["--section", "__linkage_sets", "--arch", architecture],
            );
            assert_eq!(part, json("dump", thin, &["--section", "__linkage_sets"]));
        }
    }
}

#[test]
fn wasm_is_refused_by_name() {
    let refused = linkage("list", &conformance::build(Target::Wasm, Profile::Dev), &[]).fail();
    assert!(
        refused
            .stderr
            .contains("WebAssembly modules cannot be read"),
        "{refused}"
    );
}

#[test]
fn the_portable_back_end_is_named() {
    let file = conformance::build(Target::NativePortable, Profile::Dev);
    let refused = linkage("dump", &file, &["DEVICES"]).fail();
    assert!(
        refused
            .stderr
            .contains("portable back end, which gathers the entries of `framework::sets::DEVICES`"),
        "{refused}"
    );

    assert!(
        linkage("list", &file, &[])
            .succeed()
            .stderr
            .contains("portable back end")
    );
    let list = json("list", &file, &[]);
    assert_eq!(
        json!([
            list["sets"][0]["path"],
            list["sets"][0]["entries"],
            list["init"]
        ]),
        json!(["app::sets::LIMITS", null, null])
    );
    assert_eq!(json("layout", &file, &["DEVICES"])[0]["name"], "Device");
}
