//! Init and fini functions. Each prints its name and its priority.

use shell::println;

#[linkage::init(unsafe, priority = 500)]
fn configure() {
    println!("init app::configure 500");
}

/// Stands in for a `LazyLock`, which needs `std`.
struct Lazy;

impl core::ops::Deref for Lazy {
    type Target = ();

    fn deref(&self) -> &() {
        println!("init app::TABLE late");
        &()
    }
}

#[linkage::init(unsafe, priority = late)]
static TABLE: Lazy = Lazy;

#[linkage::init(unsafe)]
fn ready() {
    println!("init app::ready");
}

#[linkage::fini(unsafe, priority = late)]
fn earliest() {
    println!("fini app::earliest late");
}

#[linkage::fini(unsafe)]
fn goodbye() {
    println!("fini app::goodbye");
}

#[linkage::fini(unsafe, priority = 101)]
fn latest() {
    println!("fini app::latest 101");
}
