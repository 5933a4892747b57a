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
}

impl Toolchain {
    /// A command for one of its tools, such as `cargo` or `rustc`.
    pub fn command(self, tool: &str) -> Command {
        if self == Self::Current {
            return Command::new(tool);
        }
        let tools = env::var_os("LINKAGE_TOOLS").unwrap_or_else(|| "/opt/linkage-tools".into());
        let bin = PathBuf::from(tools).join(self.name()).join("bin");
        assert!(
            bin.is_dir(),
            "{} is missing: run dev/scripts/install-tools",
            bin.display()
        );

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
        }
    }
}
