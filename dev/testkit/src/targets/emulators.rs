//! Running programs under QEMU and Node.

use std::fs;
use std::process::Command;

use crate::{Artifact, Finished, Run, repository};

/// A command that is killed if it hangs, as firmware does after a fault.
pub(crate) fn with_deadline(program: &str) -> Command {
    let mut command = Command::new("timeout");
    command.args(["--verbose", "--kill-after=5", "180", program]);
    command
}

#[track_caller]
pub(super) fn run_linux(qemu: &str, libraries: &str, program: &Artifact) -> Finished {
    with_deadline(qemu)
        .args(["-L", libraries])
        .arg(program.path())
        .finish()
}

/// What a programmer would write to flash.
#[track_caller]
pub fn flash_image(firmware: &Artifact) -> Artifact {
    let image = Artifact::named("flash.bin");
    Command::new("llvm-objcopy-19")
        .arg("--output-target=binary")
        .args([firmware.path(), image.path()])
        .succeed();
    image
}

/// Boots the flash image. Given the ELF file, QEMU would fill RAM too, which no board does.
#[track_caller]
pub(super) fn boot_firmware(qemu: &str, board: &[&str], firmware: &Artifact) -> Finished {
    let image = flash_image(firmware);
    headless(qemu)
        .args(board)
        .args(["-semihosting-config", "enable=on,target=native"])
        // Time is counted in instructions, so that interrupts arrive at the same one in every run.
        .args(["-icount", "shift=7,sleep=off"])
        .arg("-kernel")
        .arg(image.path())
        .finish()
}

#[track_caller]
pub(super) fn boot_uefi(application: &Artifact) -> Finished {
    let boot_folder = application.folder().join("disk/EFI/BOOT");
    fs::create_dir_all(&boot_folder)
        .and_then(|()| fs::copy(application.path(), boot_folder.join("BOOTX64.EFI")))
        .expect("lay out the boot disk");
    headless("qemu-system-x86_64")
        .current_dir(application.folder())
        .args([
            "-machine",
            "q35",
            "-bios",
            "OVMF.fd",
            "-vga",
            "none",
            "-no-reboot",
        ])
        .args(["-drive", "file=fat:disk,format=raw,if=virtio,readonly=on"])
        .args(["-debugcon", "stdio"])
        .finish()
}

fn headless(qemu: &str) -> Command {
    let mut command = with_deadline(qemu);
    for device in ["-display", "-monitor", "-serial", "-nic"] {
        command.args([device, "none"]);
    }
    command
}

/// Calls these exports in turn on one instance of a module.
#[track_caller]
pub fn call_wasm_exports(module: &Artifact, exports: &[&str]) -> Finished {
    with_deadline("node")
        .arg(repository().join("dev/conformance/hosts/run-wasm.mjs"))
        .arg(module.path())
        .args(exports)
        .finish()
}

/// The same for a WASI library. Given no exports, it runs a command.
#[track_caller]
pub fn call_wasi_exports(module: &Artifact, exports: &[&str]) -> Finished {
    with_deadline("node")
        .args(["--no-warnings", "--experimental-wasi-unstable-preview1"])
        .arg(repository().join("dev/conformance/hosts/run-wasi.mjs"))
        .arg(module.path())
        .args(exports)
        .finish()
}

#[track_caller]
pub(super) fn run_emscripten(module: &Artifact) -> Finished {
    with_deadline("node")
        .arg(module.path().with_extension("js"))
        .finish()
}
