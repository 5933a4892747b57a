//! Gives the runtime's stock `link.x` the memory map that it includes.

use std::env;

fn main() {
    let variable = |name| env::var(name).expect("cargo sets it");
    if variable("CARGO_CFG_TARGET_OS") == "none" {
        let package = variable("CARGO_MANIFEST_DIR");
        let architecture = variable("CARGO_CFG_TARGET_ARCH");
        println!("cargo::rustc-link-search={package}/memory/{architecture}");
    }
    println!("cargo::rerun-if-changed=memory");
}
