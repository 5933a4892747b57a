//! Init and fini functions. Each prints its name and its priority.

use framework::collections::STAGES;
use framework::defaults::for_storage;
use framework::sets::DEVICES;
use shell::println;

/// Runs first, and everything is already complete.
#[linkage::init(unsafe, priority = 101)]
fn earliest() {
    println!("init network::earliest 101, sees {} devices", DEVICES.len());
    println!("  and {} stages", STAGES.iter().count());
    println!("  and the override {}", for_storage(1));
}

/// Pulls `mount` ahead of its own priority, and does not repeat `start_log`.
#[linkage::init(
    unsafe,
    priority = 300,
    after = storage::lifecycle::mount,
    after = framework::lifecycle::start_log
)]
fn link_up() {
    println!("init network::link_up 300, after mount and start_log");
}

#[linkage::init(unsafe)]
fn listen() {
    println!("init network::listen");
}

#[linkage::fini(unsafe, priority = 300)]
extern "C" fn link_down() {
    println!("fini network::link_down 300");
}
