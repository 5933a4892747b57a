//! Init and fini functions. Each prints its name and its priority.

use shell::println;

#[linkage::init(unsafe, priority = 1000)]
pub fn mount() {
    println!("init storage::mount 1000");
}

#[linkage::init(unsafe, priority = 9000)]
extern "C" fn four_digits() {
    println!("init storage::four_digits 9000");
}

#[linkage::init(unsafe)]
#[linkage::fini(unsafe)]
fn sync() {
    println!("init and fini storage::sync");
}

#[linkage::fini(unsafe, priority = 1000)]
fn unmount() {
    println!("fini storage::unmount 1000");
}
