//! Linking `core` to the C library of another system, from Debian's packages and from Emscripten.

use std::env;

use crate::{Build, Toolchain, tools_folder};

/// Unwinding needs the standard library.
fn aborting(build: Build) -> Build {
    build.rustflag("-Cpanic=abort")
}

pub(super) fn glibc_32_bit(build: Build) -> Build {
    aborting(build)
}

/// A static, position-independent program, as rustc makes by default.
pub(super) fn musl(build: Build) -> Build {
    let folder = "/usr/lib/x86_64-linux-musl";
    let build = from_folder(build, folder).rustflag("-Clinker=rust-lld");
    ["rcrt1.o", "crti.o", "crtn.o"]
        .iter()
        .fold(build, |build, file| {
            build.link_arg(&format!("{folder}/{file}"))
        })
}

pub(super) fn avr(build: Build) -> Build {
    aborting(build).rustflag("-Ctarget-cpu=atmega328p")
}

const WASI: &str = "/usr/lib/wasm32-wasi";

pub(super) fn wasi_command(build: Build) -> Build {
    wasi_library(build).link_arg(&format!("{WASI}/crt1-command.o"))
}

/// rustc gives a `cdylib` no start-up file.
pub(super) fn wasi_library(build: Build) -> Build {
    from_folder(build, WASI)
}

fn from_folder(build: Build, folder: &str) -> Build {
    aborting(build)
        .rustflag("-Clink-self-contained=no")
        .rustflag(&format!("-Lnative={folder}"))
}

/// Emscripten is packaged with one variant of its libraries, and would take minutes to compile another.
pub(super) fn emscripten(build: Build) -> Build {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let tools = [Toolchain::Cross.name(), "emscripten"].map(|name| tools_folder(name).join("bin"));
    let path = env::join_paths(tools.into_iter().chain(env::split_paths(&inherited)));
    aborting(build)
        .env("PATH", path.expect("a valid PATH"))
        .env("EM_FROZEN_CACHE", "1")
        .link_arg("-fno-exceptions")
        // The packaged wasm-opt is older than Emscripten needs. rustc still optimises.
        .link_arg("-O0")
}
