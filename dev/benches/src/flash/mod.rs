//! The flash and RAM that firmware pays for sets and init functions, and for vector tables.

mod tables;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::table::Table;
use crate::{measure, repository};

const CORES: [(&str, &str); 2] = [
    ("Cortex-M3", "thumbv7m-none-eabi"),
    ("Cortex-M0", "thumbv6m-none-eabi"),
];

pub fn run(core: Option<&str>) -> Result<()> {
    tables::run(core)?;
    if core.is_none() {
        handlers()?;
    }
    Ok(())
}

/// `examples/firmware-handlers`, beside the same program on cortex-m-rt.
fn handlers() -> Result<()> {
    let output = repository().join("target/benchmark/flash");
    let mut table = Table::new(["Core", "linkage", "cortex-m-rt"]);
    for (core, target) in CORES {
        eprintln!("building for the {core}");
        measure::run(
            Command::new("cargo")
                .current_dir(repository().join("examples/firmware-handlers"))
                .args(["build", "--release", "--target", target])
                .args(["--package=application", "--package=baseline"])
                .env("CARGO_TARGET_DIR", &output)
                .env_remove("RUSTFLAGS"),
        )?;
        let size = |package| {
            let size = image_size(&output.join(target).join("release").join(package));
            size.map(|bytes| format!("{bytes} B"))
        };
        table.row([core, &size("application")?, &size("baseline")?]);
    }
    println!("{table}");
    Ok(())
}

/// The size of what a programmer would write to flash.
fn image_size(firmware: &Path) -> Result<u64> {
    let image = firmware.with_extension("bin");
    let objcopy = env::var_os("OBJCOPY").unwrap_or_else(|| "llvm-objcopy-19".into());
    measure::run(
        Command::new(objcopy)
            .arg("--output-target=binary")
            .args([firmware, &image]),
    )?;
    Ok(fs::metadata(image)?.len())
}
