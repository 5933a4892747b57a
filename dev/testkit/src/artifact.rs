//! A file that a compiler made.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Binary, Run};

/// A program, library or object file, alone in a folder that is removed on drop.
#[derive(Debug)]
pub struct Artifact {
    folder: TempDir,
    path: PathBuf,
}

impl Artifact {
    /// A place for a tool to write a file of this name.
    pub fn named(file_name: impl AsRef<OsStr>) -> Self {
        let folder = TempDir::with_prefix("linkage-").expect("create a temporary folder");
        let path = folder.path().join(file_name.as_ref());
        Self { folder, path }
    }

    /// A private copy, which later builds cannot replace.
    pub(crate) fn copy_of(original: &Path) -> Self {
        let artifact = Self::named(original.file_name().expect("a file has a name"));
        if cfg!(unix) {
            // If this process wrote the copy, a child forked meanwhile by another test would hold it open for
            // writing, and running it would fail with ETXTBSY.
            Command::new("cp")
                .arg(original)
                .arg(&artifact.path)
                .succeed();
        } else {
            fs::copy(original, &artifact.path).expect("copy the artifact");
        }
        artifact
    }

    /// The same for what cargo built. Emscripten's program is a script; this is its module, with the script beside it.
    pub(crate) fn copy_of_built(original: &Path) -> Self {
        if original.extension() != Some("js".as_ref()) {
            return Self::copy_of(original);
        }
        let module = Self::copy_of(&original.with_extension("wasm"));
        fs::copy(original, module.path.with_extension("js")).expect("copy the script");
        module
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The folder that holds it.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A command that runs it.
    pub fn command(&self) -> Command {
        Command::new(&self.path)
    }

    /// Runs it, expects success, and returns its standard output.
    #[track_caller]
    pub fn run(&self) -> String {
        self.command().succeed().stdout
    }

    /// Its sections and symbols.
    pub fn binary(&self) -> Binary {
        Binary::read(&self.path)
    }
}
