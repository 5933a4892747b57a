//! Firmware: entries in flash, first use in an interrupt handler, and the example.

use std::fs;
use std::ops::Range;

use linkage_testkit::object::SectionKind;
use linkage_testkit::targets::{Target, conformance, flash_image};
use linkage_testkit::{Binary, Build, Package, Run, Toolchain, repository};

macro_rules! for_boards {
    ($($board:ident = $target:ident: $($test:ident),*;)*) => {$(
        mod $board {$(
            #[test]
            fn $test() {
                super::$test(super::Target::$target);
            }
        )*}
    )*};
}

for_boards! {
    cortex_m3 = CortexM3: entries_are_in_flash, example_runs, first_use_survives_preemption;
    cortex_m0 = CortexM0: entries_are_in_flash, example_runs, first_use_survives_preemption;
    riscv = RiscV: entries_are_in_flash, example_runs;
}

/// As in each `memory.x`.
fn flash(target: Target) -> Range<u64> {
    let origin = if target == Target::RiscV {
        0x8000_0000
    } else {
        0
    };
    origin..origin + 256 * 1024
}

fn entries_are_in_flash(target: Target) {
    for profile in conformance::PROFILES {
        let firmware = conformance::build(target, profile);
        let image = fs::read(flash_image(&firmware).path()).expect("read the image");
        let flash = flash(target);
        assert!(
            flash.contains(&(flash.start + image.len() as u64)),
            "the image reaches into RAM"
        );

        let mut sets = firmware.binary().sections();
        sets.retain(|section| section.name.starts_with("linkage_") && !section.bytes.is_empty());
        let filled_sets = conformance::expected()
            .sets()
            .filter(|set| !set.entries.is_empty())
            .count();
        assert!(sets.len() >= filled_sets, "{sets:?}");
        for set in sets {
            // On Arm an empty piece of code is in each.
            assert!(
                matches!(set.kind, SectionKind::ReadOnlyData | SectionKind::Text),
                "{set:?}"
            );
            assert!(flash.contains(&set.addresses.start), "{set:?}");
            let offset = (set.addresses.start - flash.start) as usize;
            assert!(image[offset..].starts_with(&set.bytes), "{set:?}");
        }
    }
}

#[test]
fn cortex_m3_refuses_entries_that_would_need_ram() {
    let source = "#![no_std]\n#[linkage::set] pub static COUNTS: linkage::Set<core::sync::atomic::AtomicU32>;";
    let error = Target::CortexM3
        .configure(Build::new(&Package::lib("counts", source)))
        .build_error();
    assert!(
        error.contains("put_mutable_parts_behind_a_reference"),
        "{error}"
    );
}

fn first_use_survives_preemption(target: Target) {
    let firmware = conformance::on_shell("preemption", include_str!("fixtures/preemption.rs"))
        .manifest("cortex-m-rt = '0.7.7'");
    for profile in conformance::PROFILES {
        let output = target.run(
            &target
                .configure(Build::new(&firmware))
                .profile(profile)
                .build(),
        );
        let count = output
            .strip_suffix(" preemptions\n")
            .and_then(|count| count.parse::<u32>().ok());
        assert!(
            count.is_some_and(|count| count > 100),
            "{profile:?}: {output}"
        );
    }
}

/// Runs it as its README says, and expects what that shows.
fn example_runs(target: Target) {
    let example = repository().join("examples/firmware-sets");
    let readme = fs::read_to_string(example.join("README.md")).expect("read the README");
    let shown = readme
        .split("```")
        .find_map(|block| block.strip_prefix("text\n"));
    let built = repository().join("target/fixtures/firmware-sets");

    let cargo = Toolchain::Cross
        .command("cargo")
        .current_dir(example)
        .args(["run", "--release", "--target", target.tuple()])
        .env("CARGO_TARGET_DIR", &built)
        .env_remove("RUSTFLAGS")
        .succeed();
    assert_eq!(Some(&*cargo.stdout), shown);

    let firmware = Binary::read(&built.join(target.tuple()).join("release/firmware-sets"));
    let id = firmware
        .section(".firmware_id")
        .expect("the placed static's section");
    assert_eq!(id.bytes, b"firmware-sets v1");
    assert!(
        flash(target).contains(&id.addresses.start) && id.addresses.start.is_multiple_of(16),
        "{id:?}"
    );
}
