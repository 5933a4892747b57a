//! Firmware for an Arduino Uno, on avr-libc's start-up code and stock linker script.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use super::emulators::{flash_image, with_deadline};
use crate::{Artifact, Finished, Package};

const RUNTIME: &str = include_str!("../../../conformance/hosts/avr-runtime.rs");

/// The last byte that the runtime sends.
const END: u8 = 4;

/// Makes QEMU quit when it arrives on a console that the monitor shares.
const QUIT: &[u8] = b"\x01x";

/// A program whose `fn run()` is in `source`, and may call `print(&[u8])`.
pub fn firmware(name: &str, source: &str) -> Package {
    Package::bin(
        name,
        &format!("#![no_std]\n#![no_main]\n{source}\n{RUNTIME}"),
    )
}

/// Boots the flash image. The board cannot turn itself off, so this does that once the firmware has ended.
#[track_caller]
pub(super) fn boot(firmware: &Artifact) -> Finished {
    let image = flash_image(firmware);
    let mut qemu = with_deadline("qemu-system-avr")
        .args([
            "-machine",
            "uno",
            "-display",
            "none",
            "-serial",
            "mon:stdio",
        ])
        .arg("-bios")
        .arg(image.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("start `timeout`");

    let mut printed = Vec::new();
    BufReader::new(qemu.stdout.as_mut().expect("a pipe"))
        .read_until(END, &mut printed)
        .expect("read the console");
    if printed.pop_if(|byte| *byte == END).is_some() {
        let console = qemu.stdin.as_mut().expect("a pipe");
        console.write_all(QUIT).expect("write to the console");
    }
    let output = qemu.wait_with_output().expect("wait for QEMU");
    Finished {
        status: output.status,
        stdout: String::from_utf8_lossy(&printed).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}
