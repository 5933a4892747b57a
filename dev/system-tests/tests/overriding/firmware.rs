//! The programs in `examples/firmware-handlers`, booted from flash images.

use std::fs;
use std::process::Command;

use linkage_testkit::targets::{Target, flash_image};
use linkage_testkit::{Artifact, Build, Profile, Run, repository};

const EXAMPLE: &str = "examples/firmware-handlers";
const BOARDS: [Target; 2] = [Target::CortexM3, Target::CortexM0];
/// The example's manifest turns on fat LTO for `release`.
const PROFILES: [Profile; 2] = [Profile::Dev, Profile::Release];

fn build(package: &str, board: Target, profile: Profile) -> Artifact {
    let build = board
        .configure(Build::of_folder(&format!("{EXAMPLE}/{package}")))
        .profile(profile);
    match profile {
        // The other example has the same `release` profile, so the macro crate is compiled once for both.
        Profile::Release => build.env(
            "CARGO_TARGET_DIR",
            repository().join("target/fixtures/firmware-sets"),
        ),
        _ => build,
    }
    .build()
}

/// What the README says that `application` and `on-cortex-m-rt` print.
fn shown_outputs() -> [String; 2] {
    let readme =
        fs::read_to_string(repository().join(EXAMPLE).join("README.md")).expect("read the README");
    let blocks = readme
        .split("```")
        .filter_map(|block| block.strip_prefix("text\n"));
    blocks
        .map(str::to_owned)
        .collect::<Vec<_>>()
        .try_into()
        .expect("two outputs")
}

#[track_caller]
fn assert_prints(package: &str, expected: &str) {
    for board in BOARDS {
        for profile in PROFILES {
            assert_eq!(
                board.run(&build(package, board, profile)),
                expected,
                "{board:?} {profile:?}"
            );
        }
    }
}

#[test]
fn three_crates_take_real_interrupts() {
    assert_prints("application", &shown_outputs()[0]);
}

#[test]
fn a_device_table_serves_a_cortex_m_rt_application() {
    assert_prints("on-cortex-m-rt", &shown_outputs()[1]);
}

#[test]
fn the_image_is_no_larger_than_the_same_program_on_cortex_m_rt() {
    let flash_size = |firmware: &Artifact| {
        fs::metadata(flash_image(firmware).path())
            .expect("the image")
            .len()
    };
    for board in BOARDS {
        for profile in PROFILES {
            let [ours, theirs] =
                ["application", "baseline"].map(|package| build(package, board, profile));
            assert_eq!(
                board.run(&theirs),
                shown_outputs()[0],
                "the programs differ"
            );
            let (ours, theirs) = (flash_size(&ours), flash_size(&theirs));
            assert!(
                ours <= theirs,
                "{board:?} {profile:?}: {ours} bytes against {theirs}"
            );
        }
    }
}

#[test]
fn gdb_breaks_on_a_vector_by_its_name() {
    const SYS_TICK_NUMBER: u32 = 15;
    for profile in PROFILES {
        let firmware = build("application", Target::CortexM3, profile);
        let image = flash_image(&firmware);
        let connect = format!(
            "target remote | exec timeout 180 qemu-system-arm -machine lm3s6965evb -nodefaults -display none -S -gdb stdio -kernel '{}'",
            image.path().display()
        );
        let commands = [
            &connect,
            "break SYS_TICK",
            "continue",
            r#"printf "exception %d\n", $xpsr & 0x1ff"#,
            "kill",
        ];
        let gdb = Command::new("gdb-multiarch")
            .args(["--batch", "--nx"])
            .args(commands.iter().flat_map(|command| ["-ex", command]))
            .arg(firmware.path())
            .finish();
        assert!(
            gdb.stdout.contains("\nBreakpoint 1, "),
            "{profile:?}: {gdb}"
        );
        assert!(
            gdb.stdout
                .contains(&format!("\nexception {SYS_TICK_NUMBER}\n")),
            "{profile:?}: {gdb}"
        );
    }
}
