//! A generated cargo package, and the ways to build it.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::measure::{self, Run};
use crate::repository;
use crate::source::Source;

pub struct Package {
    name: String,
    main: String,
}

/// Follows the dependencies of a package for [`Package::wasm`].
pub const WASM_LIBRARY: &str = "[lib]\npath = 'src/main.rs'\ncrate-type = ['cdylib']\n\
    [profile.release]\nopt-level = 's'\nlto = true\nstrip = true";

/// The line under `[dependencies]` for the code that times a registry.
pub fn probe_dependency() -> String {
    format!(
        "probe.path = '{}'",
        repository().join("dev/benches/probe").display()
    )
}

/// Where the packages and their shared build output go.
fn scratch() -> PathBuf {
    repository().join("target/benchmark/packages")
}

/// The line under `[dependencies]` for this checkout's library.
pub fn linkage_dependency() -> String {
    format!("linkage-attr.path = '{}'", repository().display())
}

/// The line under `[dependencies]` for a peer. The lock file of `dev` picks its version.
pub fn peer_dependency(name: &str) -> String {
    format!("{name} = '*'")
}

impl Package {
    /// Writes the package and fetches its dependencies. Its name is the letters, digits and underscores
    /// of `label`.
    pub fn write(label: &str, dependencies: &str, source: Source) -> Result<Self> {
        let mut name = label.to_lowercase();
        name.retain(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let manifest = format!(
            "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\nautobins = {}\n[dependencies]\n{dependencies}\n",
            !dependencies.contains(WASM_LIBRARY)
        );
        let package = Self {
            name,
            main: source.main,
        };
        let folder = package.folder();
        fs::create_dir_all(folder.join("src"))?;
        write_if_changed(&folder.join("Cargo.toml"), &manifest)?;
        write_if_changed(&folder.join("src/main.rs"), &package.main)?;
        for (module, text) in &source.modules {
            write_if_changed(&folder.join(format!("src/{module}.rs")), text)?;
        }
        fs::copy(
            repository().join("dev/Cargo.lock"),
            folder.join("Cargo.lock"),
        )?;
        measure::run(package.cargo().arg("fetch"))?;
        Ok(package)
    }

    fn folder(&self) -> PathBuf {
        scratch().join(&self.name)
    }

    fn cargo(&self) -> Command {
        let mut cargo = Command::new("cargo");
        cargo
            .current_dir(self.folder())
            .env("CARGO_TARGET_DIR", scratch().join("target"))
            // Builds are timed with cargo's defaults, whatever the caller's shell has set.
            .env_remove("CARGO_INCREMENTAL");
        cargo
    }

    /// Builds the dependencies, so that [`Self::compile`] times this crate alone, and runs the program,
    /// whose own assertions show that the build to be timed does its job.
    pub fn prepare(&self) -> Result<()> {
        measure::run(self.cargo().args(["run", "--offline"]))?;
        Ok(())
    }

    /// A dev build of this crate with no incremental cache. Missing dependencies are built too.
    pub fn compile(&self) -> Result<Run> {
        if let Err(error) = fs::remove_dir_all(scratch().join("target/debug/incremental"))
            && error.kind() != ErrorKind::NotFound
        {
            return Err(error.into());
        }
        // A new modification time makes cargo build the crate again.
        fs::write(self.folder().join("src/main.rs"), &self.main)?;
        measure::run(self.cargo().args(["build", "--offline"]))
    }

    /// An incremental dev build, after `line` is added at the top of the first module.
    pub fn rebuild(&self, line: &str) -> Result<Run> {
        let module = self.folder().join("src/module_0.rs");
        fs::write(&module, format!("{line}\n{}", fs::read_to_string(&module)?))?;
        measure::run(self.cargo().args(["build", "--offline"]))
    }

    /// A stripped wasm module, optimised for size, of a package that has `WASM_LIBRARY` in its manifest.
    pub fn wasm(&self, flags: &str) -> Result<PathBuf> {
        const TARGET: &str = "wasm32-unknown-unknown";
        measure::run(
            self.cargo()
                .args(["build", "--offline", "--release", "--target", TARGET])
                .env("RUSTFLAGS", flags),
        )?;
        Ok(scratch().join(format!("target/{TARGET}/release/{}.wasm", self.name)))
    }

    /// A dev build of this crate and all its dependencies, into an empty folder.
    pub fn build_cold(&self) -> Result<Run> {
        let empty = tempfile::tempdir()?;
        measure::run(
            self.cargo()
                .args(["build", "--offline"])
                .env("CARGO_TARGET_DIR", empty.path())
                // Cargo would build linkage incrementally, as a path dependency, but never a published crate.
                .env("CARGO_INCREMENTAL", "0"),
        )
    }

    /// The release program.
    pub fn release(&self) -> Result<PathBuf> {
        measure::run(self.cargo().args(["build", "--offline", "--release"]))?;
        Ok(scratch().join("target/release").join(&self.name))
    }
}

/// Leaves an unchanged file's time alone, so that a second run reuses the release programs.
fn write_if_changed(path: &Path, contents: &str) -> Result<()> {
    if fs::read_to_string(path).ok().as_deref() != Some(contents) {
        fs::write(path, contents)?;
    }
    Ok(())
}
