//! Links the assembled form of `start.s`, on the one system that needs it.

fn main() {
    println!("cargo::rerun-if-changed=liblinkage_start.a");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "wasi") {
        println!(
            "cargo::rustc-link-search=native={}",
            env!("CARGO_MANIFEST_DIR")
        );
        println!("cargo::rustc-link-lib=static=linkage_start");
    }
}
