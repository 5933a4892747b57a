//! Puts the scripts on the linker's search path.

fn main() {
    let package = std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets it");
    println!("cargo::rustc-link-search={package}/src");
    println!("cargo::rerun-if-changed=build.rs");
}
