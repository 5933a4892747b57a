//! A stand-in for a clock driver.

use core::sync::atomic::{AtomicU32, Ordering};

use semihosting::println;

use crate::{SELF_TESTS, SelfTest};

static MEGAHERTZ: AtomicU32 = AtomicU32::new(8);

pub fn megahertz() -> u32 {
    MEGAHERTZ.load(Ordering::Relaxed)
}

#[linkage::init(unsafe)]
pub fn start() {
    MEGAHERTZ.store(48, Ordering::Relaxed);
    println!("clock: running at {} MHz", megahertz());
}

#[linkage::entry(SELF_TESTS)]
static FULL_SPEED: SelfTest = SelfTest {
    name: "clock at full speed",
    passes: || megahertz() == 48,
};
