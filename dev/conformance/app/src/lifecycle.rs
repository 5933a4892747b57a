//! Init and fini functions. Each prints its name and its priority.

use shell::println;

#[linkage::init(unsafe, priority = 500)]
fn configure() {
    println!("init app::configure 500");
}

#[linkage::init(unsafe)]
fn ready() {
    println!("init app::ready");
}

#[linkage::fini(unsafe)]
fn goodbye() {
    println!("fini app::goodbye");
}

#[linkage::fini(unsafe, priority = 101)]
fn latest() {
    println!("fini app::latest 101");
}
