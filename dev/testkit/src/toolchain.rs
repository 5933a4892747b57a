//! The Rust toolchains that fixtures are built with.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use crate::Run;

/// A Rust toolchain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Toolchain {
    /// The one that runs the tests.
    #[default]
    Current,
    /// The oldest supported Rust, in `$LINKAGE_TOOLS/msrv`.
    Msrv,
    /// A Rust with standard libraries for other targets, in `$LINKAGE_TOOLS/cross`.
    Cross,
    /// The newest stable Rust, which rust-analyzer is built with and reads, in `$LINKAGE_TOOLS/editor`.
    Editor,
    /// rustup's `nightly`.
    Nightly,
}

/// A folder that `dev/scripts/install-tools` fills. It panics if that is missing.
pub fn tools_folder(name: &str) -> PathBuf {
    let tools = env::var_os("LINKAGE_TOOLS").unwrap_or_else(|| "/opt/linkage-tools".into());
    let folder = PathBuf::from(tools).join(name);
    assert!(
        folder.is_dir(),
        "{} is missing: run dev/scripts/install-tools",
        folder.display()
    );
    folder
}

fn nightly_folder() -> PathBuf {
    let printed = Command::new("rustup")
        .args(["run", "nightly", "rustc", "--print=sysroot"])
        .succeed();
    PathBuf::from(printed.stdout.trim_end())
}

impl Toolchain {
    /// A command for one of its tools, such as `cargo` or `rustc`.
    pub fn command(self, tool: &str) -> Command {
        if self == Self::Current {
            return Command::new(tool);
        }
        let bin = match self {
            Self::Nightly => nightly_folder().join("bin"),
            _ => tools_folder(self.name()).join("bin"),
        };
        let mut command = Command::new(bin.join(tool));
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([bin].into_iter().chain(env::split_paths(&inherited)));
        command.env("PATH", path.expect("a valid PATH"));
        // The cargo that runs the tests points these at its own toolchain.
        for variable in ["CARGO", "RUSTC", "RUSTDOC", "LD_LIBRARY_PATH"] {
            command.env_remove(variable);
        }
        command
    }

    /// The target tuple of the machine that runs the tests.
    pub fn host() -> &'static str {
        static HOST: OnceLock<String> = OnceLock::new();
        HOST.get_or_init(|| {
            let printed = Self::Current
                .command("rustc")
                .arg("--print=host-tuple")
                .succeed();
            printed.stdout.trim().to_owned()
        })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Current => "current",
            Self::Msrv => "msrv",
            Self::Cross => "cross",
            Self::Editor => "editor",
            Self::Nightly => "nightly",
        }
    }
}
