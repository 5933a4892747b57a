//! Compiling C for this machine.

use std::env::consts::EXE_SUFFIX;
use std::ffi::{OsStr, OsString};
use std::fs;

use crate::{Artifact, Run, Toolchain, repository};

/// One C source file, which may include `linkage.h`.
#[derive(Clone, Debug)]
#[must_use]
pub struct CBuild {
    source: String,
    arguments: Vec<OsString>,
}

impl CBuild {
    /// An optimised build of `source`.
    pub fn new(source: &str) -> Self {
        Self {
            source: source.to_owned(),
            arguments: Vec::new(),
        }
    }

    /// Passes an argument to the compiler, after the source file.
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.arguments.push(argument.as_ref().to_owned());
        self
    }

    /// Compiles it to an object file.
    #[track_caller]
    pub fn object(&self) -> Artifact {
        self.compile(Artifact::named("fixture.o"), &["-c"], "-Fo")
    }

    /// Compiles and links it to a program.
    #[track_caller]
    pub fn program(&self) -> Artifact {
        self.compile(Artifact::named(format!("fixture{EXE_SUFFIX}")), &[], "-Fe")
    }

    #[track_caller]
    fn compile(&self, output: Artifact, mode: &[&str], msvc_output_flag: &str) -> Artifact {
        fs::write(output.folder().join("fixture.c"), &self.source).expect("write the C source");
        let compiler = cc::Build::new()
            .host(Toolchain::host())
            .target(Toolchain::host())
            .opt_level(2)
            .debug(false)
            .cargo_metadata(false)
            .warnings(true)
            .warnings_into_errors(true)
            .include(repository().join("include"))
            .get_compiler();
        let output_flag = if compiler.is_like_msvc() {
            msvc_output_flag
        } else {
            "-o"
        };
        compiler
            .to_command()
            .current_dir(output.folder())
            .args(mode)
            .arg(format!("{output_flag}{}", output.path().display()))
            .arg("fixture.c")
            .args(&self.arguments)
            .succeed();
        output
    }
}
