//! The `linkage` command, for tests outside its own package.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::build::{last_artifact, messages};
use crate::{Run, Toolchain, repository};

/// Builds this checkout's `linkage` command, and returns where it is.
pub fn linkage_tool() -> &'static Path {
    static TOOL: OnceLock<PathBuf> = OnceLock::new();
    TOOL.get_or_init(|| {
        let mut cargo = Toolchain::Current.command("cargo");
        cargo
            .current_dir(repository())
            .args(["build", "--package=linkage-inspect", "--bin=linkage"])
            .arg("--message-format=json-render-diagnostics");
        last_artifact(&messages(&cargo.succeed()))
    })
}
