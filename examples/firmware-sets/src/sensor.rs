//! A stand-in for a sensor driver, which needs the clock.

use core::sync::atomic::{AtomicU32, Ordering};

use semihosting::println;

use crate::{SELF_TESTS, SelfTest, clock};

const BUS_MEGAHERTZ: u32 = 4;

static DIVIDER: AtomicU32 = AtomicU32::new(0);

#[linkage::init(unsafe, after = clock::start)]
fn power_up() {
    let divider = clock::megahertz() / BUS_MEGAHERTZ;
    DIVIDER.store(divider, Ordering::Relaxed);
    println!("sensor: on, dividing the clock by {divider}");
}

#[linkage::fini(unsafe)]
fn power_down() {
    println!("sensor: off");
}

#[linkage::entry(SELF_TESTS)]
static BUS_SPEED: SelfTest = SelfTest {
    name: "sensor bus speed",
    passes: || DIVIDER.load(Ordering::Relaxed) * BUS_MEGAHERTZ == clock::megahertz(),
};
