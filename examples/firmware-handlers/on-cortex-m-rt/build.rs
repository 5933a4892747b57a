//! Lets cortex-m-rt's `link.x` find `device.x` and the boards' `memory.x`.

fn main() {
    let package = env!("CARGO_MANIFEST_DIR");
    println!("cargo::rustc-link-search={package}");
    println!("cargo::rustc-link-search={package}/../../firmware-sets/memory/arm");
    println!("cargo::rerun-if-changed=device.x");
}
