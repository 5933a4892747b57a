//! The table of targets: how each is built and run.

use super::{avr, c_libraries, emulators, wine};
use crate::{Artifact, Build, Finished, Run, Toolchain, repository};

/// A system, or a way of building for one, that the tests cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// This machine.
    Native,
    /// This machine, with the oldest supported Rust.
    NativeMsrv,
    /// This machine, with the portable back end.
    NativePortable,
    /// This machine, under AddressSanitizer.
    AddressSanitizer,
    /// 64-bit Arm Linux.
    Aarch64Linux,
    /// 32-bit big-endian Linux, without stable `asm!`.
    PowerPcLinux,
    /// 32-bit x86 Linux.
    I686Linux,
    /// Linux with musl, linked statically.
    Musl,
    /// A Windows program, linked by GNU ld.
    WindowsGnu,
    /// A Windows DLL, linked by GNU ld.
    WindowsGnuDll,
    /// A Windows program, linked by lld-link.
    WindowsMsvc,
    /// A UEFI application.
    Uefi,
    /// A WebAssembly module.
    Wasm,
    /// A WASI program.
    WasiCommand,
    /// A WASI library.
    WasiLibrary,
    /// A program for Node, linked by Emscripten. Its runtime outlives `main`.
    Emscripten,
    /// The same, with a runtime that exits when `main` returns.
    EmscriptenWithExit,
    /// Firmware for an ATmega328P, built on [`avr::firmware`]. The conformance program does not fit in its RAM.
    Avr,
    /// Firmware on cortex-m-rt.
    CortexM3,
    /// The same, for a core without compare-and-swap.
    CortexM0,
    /// Firmware on riscv-rt.
    RiscV,
    /// macOS on Arm, which is only linked.
    Aarch64MacOs,
    /// macOS on Intel, which is only linked.
    X86_64MacOs,
    /// COFF on 32-bit x86, whose symbols start with an underscore. It is only linked.
    Uefi32,
    /// An iOS library, which is only linked.
    Ios,
    /// An Android library, which is only linked.
    Android,
    /// A FreeBSD library, which is only linked.
    FreeBsd,
    /// A Fuchsia library, which is only linked.
    Fuchsia,
}

impl Target {
    /// rustc's name for it.
    pub fn tuple(self) -> &'static str {
        match self {
            Self::Native | Self::NativeMsrv | Self::NativePortable | Self::AddressSanitizer => {
                Toolchain::host()
            }
            Self::Aarch64Linux => "aarch64-unknown-linux-gnu",
            Self::PowerPcLinux => "powerpc-unknown-linux-gnu",
            Self::I686Linux => "i686-unknown-linux-gnu",
            Self::Musl => "x86_64-unknown-linux-musl",
            Self::WindowsGnu | Self::WindowsGnuDll => "x86_64-pc-windows-gnu",
            Self::WindowsMsvc => "x86_64-pc-windows-msvc",
            Self::Uefi => "x86_64-unknown-uefi",
            Self::Uefi32 => "i686-unknown-uefi",
            Self::Wasm => "wasm32-unknown-unknown",
            Self::WasiCommand | Self::WasiLibrary => "wasm32-wasip1",
            Self::Emscripten | Self::EmscriptenWithExit => "wasm32-unknown-emscripten",
            Self::Avr => "avr-none",
            Self::CortexM3 => "thumbv7m-none-eabi",
            Self::CortexM0 => "thumbv6m-none-eabi",
            Self::RiscV => "riscv32imac-unknown-none-elf",
            Self::Aarch64MacOs => "aarch64-apple-darwin",
            Self::X86_64MacOs => "x86_64-apple-darwin",
            Self::Ios => "aarch64-apple-ios",
            Self::Android => "aarch64-linux-android",
            Self::FreeBsd => "x86_64-unknown-freebsd",
            Self::Fuchsia => "x86_64-unknown-fuchsia",
        }
    }

    /// Whether it takes a `cdylib` rather than a program.
    pub fn is_library(self) -> bool {
        use Target::*;
        matches!(
            self,
            WindowsGnuDll | Wasm | WasiLibrary | Ios | Android | FreeBsd | Fuchsia
        )
    }

    /// Points a build at this target. The flags only choose a linker and stand in for a missing SDK.
    pub fn configure(self, build: Build) -> Build {
        let build = build.target(self.tuple()).toolchain(self.toolchain());
        match self {
            Self::Native | Self::NativeMsrv | Self::WindowsGnu | Self::WindowsGnuDll => build,
            Self::Uefi | Self::Uefi32 | Self::Wasm => build,
            Self::NativePortable => build.cfg("linkage_portable"),
            Self::AddressSanitizer => with_address_sanitizer(build),
            Self::Aarch64Linux => build.rustflag("-Clinker=aarch64-linux-gnu-gcc"),
            Self::PowerPcLinux => build.rustflag("-Clinker=powerpc-linux-gnu-gcc"),
            Self::I686Linux => c_libraries::glibc_32_bit(build),
            Self::Musl => c_libraries::musl(build),
            Self::WasiCommand => c_libraries::wasi_command(build),
            Self::WasiLibrary => c_libraries::wasi_library(build),
            Self::Emscripten => c_libraries::emscripten(build),
            Self::EmscriptenWithExit => c_libraries::emscripten(build).link_arg("-sEXIT_RUNTIME"),
            Self::Avr => c_libraries::avr(build),
            Self::WindowsMsvc => without_c_library(build)
                .link_arg("/subsystem:console")
                .link_arg("/entry:mainCRTStartup")
                .link_arg("/nodefaultlib"),
            Self::CortexM3 | Self::CortexM0 | Self::RiscV => build.link_arg("-Tlink.x"),
            Self::Aarch64MacOs | Self::X86_64MacOs => without_apple_sdk(build),
            Self::Ios => without_apple_sdk(build).rustflag("-Cpanic=abort"),
            Self::Android | Self::FreeBsd | Self::Fuchsia => without_c_library(build),
        }
    }

    /// Runs a program that is built on `dev/conformance/shell`, expects success, and returns what it printed.
    #[track_caller]
    pub fn run(self, program: &Artifact) -> String {
        let finished = self.finish(program);
        assert!(finished.status.success(), "{self:?} failed with {finished}");
        finished.stdout
    }

    /// Runs such a program, however it ends.
    #[track_caller]
    pub fn finish(self, program: &Artifact) -> Finished {
        match self {
            Self::Native | Self::NativeMsrv | Self::NativePortable | Self::AddressSanitizer => {
                program.command().finish()
            }
            Self::Aarch64Linux => {
                emulators::run_linux("qemu-aarch64", "/usr/aarch64-linux-gnu", program)
            }
            Self::PowerPcLinux => {
                emulators::run_linux("qemu-ppc", "/usr/powerpc-linux-gnu", program)
            }
            Self::I686Linux => emulators::run_linux("qemu-i386", "/", program),
            Self::Musl => program.command().finish(),
            Self::WasiCommand => emulators::call_wasi_exports(program, &[]),
            Self::WasiLibrary => emulators::call_wasi_exports(program, &["run", "finish"]),
            Self::Emscripten | Self::EmscriptenWithExit => emulators::run_emscripten(program),
            Self::Avr => avr::boot(program),
            Self::WindowsGnu | Self::WindowsMsvc => wine::run(program),
            Self::WindowsGnuDll => wine::drive_dll(program, &["load", "run", "unload"]),
            Self::Uefi => emulators::boot_uefi(program),
            Self::Wasm => emulators::call_wasm_exports(program, &["run", "finish"]),
            Self::CortexM3 => {
                emulators::boot_firmware("qemu-system-arm", &["-machine", "lm3s6965evb"], program)
            }
            Self::CortexM0 => {
                emulators::boot_firmware("qemu-system-arm", &["-machine", "microbit"], program)
            }
            Self::RiscV => emulators::boot_firmware(
                "qemu-system-riscv32",
                &["-machine", "virt", "-bios", "none"],
                program,
            ),
            Self::Aarch64MacOs
            | Self::X86_64MacOs
            | Self::Uefi32
            | Self::Ios
            | Self::Android
            | Self::FreeBsd
            | Self::Fuchsia => {
                panic!("there is no emulator for {self:?}")
            }
        }
    }

    fn toolchain(self) -> Toolchain {
        match self {
            Self::Native | Self::NativePortable => Toolchain::Current,
            Self::NativeMsrv => Toolchain::Msrv,
            _ => Toolchain::Cross,
        }
    }
}

fn with_address_sanitizer(build: Build) -> Build {
    // A folder of its own, because cargo rebuilds syn whenever `RUSTC_BOOTSTRAP` changes.
    build
        .env(
            "CARGO_TARGET_DIR",
            repository().join("target/fixtures/sanitizer"),
        )
        .env("RUSTC_BOOTSTRAP", "1")
        .rustflag("-Zsanitizer=address")
}

fn without_c_library(build: Build) -> Build {
    build
        .rustflag("-Clinker=rust-lld")
        .rustflag("-Cpanic=abort")
}

fn without_apple_sdk(build: Build) -> Build {
    build
        .env(
            "SDKROOT",
            repository().join("dev/conformance/hosts/apple-sdk"),
        )
        .rustflag("-Clinker=rust-lld")
        .link_arg("-undefined")
        .link_arg("dynamic_lookup")
}
