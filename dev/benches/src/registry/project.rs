//! A generated cargo package that holds one registry.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::contender::Contender;
use crate::measure::{self, Run};
use crate::repository;

pub struct Project {
    pub contender: Contender,
    pub entries: u32,
    name: String,
    source: String,
}

/// Where the packages and their shared build output go.
fn scratch() -> PathBuf {
    repository().join("target/benchmark/registry")
}

impl Project {
    /// A program that can time itself.
    pub fn probed(contender: Contender, entries: u32) -> Result<Self> {
        let probe = repository().join("dev/benches/probe");
        let dependency = format!("probe.path = '{}'", probe.display());
        let source = contender.probed_program(entries);
        Self::write(contender, entries, "probed", source, &dependency)
    }

    /// A program with one entry, and no dependency but the contender.
    pub fn smallest(contender: Contender) -> Result<Self> {
        Self::write(contender, 1, "smallest", contender.smallest_program(), "")
    }

    fn write(
        contender: Contender,
        entries: u32,
        kind: &str,
        source: String,
        more_dependencies: &str,
    ) -> Result<Self> {
        let mut name = format!("{kind}_{contender:?}_{entries:05}").to_lowercase();
        name.retain(|letter| !"()".contains(letter));
        let manifest = format!(
            "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{}\n{more_dependencies}\n",
            contender.dependency()
        );
        let project = Self {
            contender,
            entries,
            name,
            source,
        };
        let folder = project.folder();
        fs::create_dir_all(folder.join("src"))?;
        write_if_changed(&folder.join("Cargo.toml"), &manifest)?;
        write_if_changed(&folder.join("src/main.rs"), &project.source)?;
        fs::copy(
            repository().join("dev/Cargo.lock"),
            folder.join("Cargo.lock"),
        )?;
        measure::run(project.cargo().arg("fetch"))?;
        Ok(project)
    }

    fn folder(&self) -> PathBuf {
        scratch().join(&self.name)
    }

    fn cargo(&self) -> Command {
        let mut cargo = Command::new("cargo");
        cargo
            .current_dir(self.folder())
            .env("CARGO_TARGET_DIR", scratch().join("target"));
        cargo
    }

    /// A dev build of this crate alone, from nothing. The first one also builds missing dependencies.
    pub fn compile(&self) -> Result<Run> {
        if let Err(error) = fs::remove_dir_all(scratch().join("target/debug/incremental"))
            && error.kind() != ErrorKind::NotFound
        {
            return Err(error.into());
        }
        fs::write(self.folder().join("src/main.rs"), &self.source)?;
        measure::run(self.cargo().args(["build", "--offline"]))
    }

    /// A dev build into an empty folder.
    pub fn build_cold(&self) -> Result<Run> {
        let empty = tempfile::tempdir()?;
        measure::run(
            self.cargo()
                .args(["build", "--offline"])
                .env("CARGO_TARGET_DIR", empty.path())
                // Cargo would build us incrementally, as a path dependency, and never a published crate.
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
