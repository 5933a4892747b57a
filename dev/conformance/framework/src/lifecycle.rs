//! Init and fini functions. Each prints its name and its priority.

use shell::println;

use crate::sets::DEVICES;

#[linkage::init(unsafe, priority = 200)]
pub fn start_log() {
    println!("init framework::start_log 200");
}

#[linkage::init(unsafe, priority = 10000)]
fn five_digits() {
    println!("init framework::five_digits 10000");
}

// These two tie, and their names sort against their positions.
#[linkage::init(unsafe)]
fn upper() {
    println!("init framework::upper");
}

#[linkage::init(unsafe)]
fn lower() {
    println!("init framework::lower");
}

#[linkage::fini(unsafe)]
fn stop() {
    println!("fini framework::stop");
}

#[linkage::fini(unsafe, priority = 200)]
fn flush_log() {
    println!(
        "fini framework::flush_log 200, sees {} devices",
        DEVICES.len()
    );
}
