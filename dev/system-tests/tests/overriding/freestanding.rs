//! Programs on `core` and the C library alone, which makes LTO take a fraction of a second.

use linkage_testkit::{Build, Package};

pub const HEADER: &str = "#![no_std]\n#![no_main]\n";

/// What follows a program's own code. `main` is the body of its `main`, which may call `print(&str)`.
pub fn footer(main: &str) -> String {
    let runtime = include_str!("fixtures/freestanding.rs");
    format!("{runtime}\n#[unsafe(no_mangle)] extern \"C\" fn main() -> i32 {{ {{ {main} }}; 0 }}")
}

pub fn program(name: &str, items: &str, main: &str) -> Package {
    Package::bin(name, &[HEADER, items, &footer(main)].concat())
}

pub fn library(name: &str, items: &str) -> Package {
    Package::lib(name, &format!("#![no_std]\n{items}"))
}

pub fn build(program: &Package) -> Build {
    Build::new(program).rustflag("-Cpanic=abort")
}
