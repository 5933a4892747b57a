//! Firmware whose drivers register their own self-tests and start-up code. `main` names none of them.

#![no_std]
#![no_main]

mod clock;
mod sensor;

#[cfg(target_arch = "arm")]
use cortex_m_rt::entry;
#[cfg(target_arch = "riscv32")]
use riscv_rt::entry;
use semihosting::{println, process};

struct SelfTest {
    name: &'static str,
    passes: fn() -> bool,
}

/// The entries stay in flash and cost no RAM.
#[linkage::set]
static SELF_TESTS: linkage::Set<SelfTest>;

/// For a tool that reads the image. Nothing in the program refers to it, so it needs no start-up code.
#[linkage::linkage(unsafe, section = ".firmware_id", used, align = 16)]
static FIRMWARE_ID: [u8; 16] = *b"firmware-sets v1";

#[entry]
fn main() -> ! {
    // There is no loader to call the init functions.
    linkage::run_init();

    let failures = SELF_TESTS.iter().filter(|test| !(test.passes)());
    let failed = failures
        .inspect(|test| println!("{} failed", test.name))
        .count();
    println!(
        "{} of {} self-tests passed",
        SELF_TESTS.len() - failed,
        SELF_TESTS.len()
    );

    linkage::run_fini();
    process::exit(i32::from(failed > 0))
}
