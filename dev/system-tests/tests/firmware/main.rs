//! Firmware as its users build it: on stock runtimes and a real device crate, booted from the flat image.

mod descriptions;
mod devices;
mod memory;
mod scripts;
mod size;

use std::fs;

use linkage_testkit::targets::{Target, conformance, flash_image};
use linkage_testkit::{Artifact, Build, Package, Profile};

/// The svd2rust crate of the board that QEMU runs for [`Target::CortexM3`], and the core's.
const DEVICE: &str = "lm3s6965 = '0.2'\ncortex-m = '0.7.7'\ncortex-m-rt = '0.7.7'";

/// A program with `items`, which runs `main` after the init functions and may use `println!`.
fn program(items: &str, main: &str) -> Package {
    let source =
        format!("use shell::println;\n{items}\nfn main() {{ {main} }}\nshell::entry!(main);");
    conformance::on_shell("firmware", &source)
}

fn cortex_m3(package: &Package) -> Build {
    Target::CortexM3.configure(Build::new(package))
}

fn with_gnu_ld(build: Build) -> Build {
    build
        .rustflag("-Clinker=arm-none-eabi-ld")
        .rustflag("-Clinker-flavor=ld")
}

/// `build` with lld and with GNU ld, each with the least and the most optimisation.
fn every_way(build: &Build) -> Vec<Build> {
    let linkers = [build.clone(), with_gnu_ld(build.clone())];
    let profiles = |build: Build| {
        [Profile::Dev, Profile::FatLto].map(|profile| build.clone().profile(profile))
    };
    linkers.into_iter().flat_map(profiles).collect()
}

fn flash_bytes(firmware: &Artifact) -> Vec<u8> {
    fs::read(flash_image(firmware).path()).expect("read the image")
}
