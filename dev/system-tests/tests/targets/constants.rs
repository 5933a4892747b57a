//! The constants of other systems, against those of the `libc` crate.

use linkage_testkit::{Build, Package, Toolchain, repository};

#[test]
fn the_flag_for_fresh_pages_is_each_systems_own() {
    let source = format!(
        "#![no_std]\n#[path = {:?}] mod ours;\nconst _: () = assert!(ours::ANONYMOUS.unwrap() == libc::MAP_ANON);",
        repository().join("src/storage/anonymous.rs")
    );
    let package = Package::lib("flags", &source)
        .without_linkage()
        .manifest("libc = { version = '0.2', default-features = false }");
    let build = |target| {
        Build::new(&package)
            .toolchain(Toolchain::Cross)
            .target(target)
    };
    for target in [
        "aarch64-linux-android",
        "powerpc-unknown-linux-gnu",
        "x86_64-unknown-freebsd",
        "x86_64-unknown-fuchsia",
        "x86_64-unknown-illumos",
    ] {
        build(target).cargo("check", &[]);
    }
    // A folder of its own, because cargo rebuilds syn whenever `RUSTC_BOOTSTRAP` changes.
    build("mips-unknown-linux-gnu")
        .env(
            "CARGO_TARGET_DIR",
            repository().join("target/fixtures/constants"),
        )
        .env("RUSTC_BOOTSTRAP", "1")
        .cargo("check", &["-Zbuild-std=core"]);
}
