//! Links with the runtime's stock `link.x`, and gives it the board's memory map.

use std::env;

fn main() {
    let variable = |name| env::var(name).expect("cargo sets it");
    let package = variable("CARGO_MANIFEST_DIR");
    let architecture = variable("CARGO_CFG_TARGET_ARCH");
    println!("cargo::rustc-link-search={package}/memory/{architecture}");
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rerun-if-changed=memory");
}
