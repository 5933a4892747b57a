//! Compiling and starting `dev/macho-loader`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::OnceLock;

use super::Cpu;
use crate::targets::with_deadline;
use crate::{Artifact, Run, repository};

impl Cpu {
    /// Runs a program with the paths of `libraries` as its arguments, expects success, and returns what it printed.
    #[track_caller]
    pub fn run(self, program: &Artifact, libraries: &[&Artifact]) -> String {
        let loader = self.loader().to_str().expect("a path in UTF-8");
        let mut command = match self {
            Self::X86_64 => with_deadline(loader),
            Self::Arm64 => {
                let mut qemu = with_deadline("qemu-aarch64");
                qemu.args(["-L", "/usr/aarch64-linux-gnu", loader]);
                qemu
            }
        };
        command
            .arg(program.path())
            .args(libraries.iter().map(|library| library.path()))
            .succeed()
            .stdout
    }

    fn loader(self) -> &'static Path {
        static LOADERS: [OnceLock<PathBuf>; 2] = [const { OnceLock::new() }; 2];
        LOADERS[self as usize].get_or_init(|| {
            let compiler = match self {
                Self::X86_64 => "x86_64-linux-gnu-gcc",
                Self::Arm64 => "aarch64-linux-gnu-gcc",
            };
            let sources = fs::read_dir(repository().join("dev/macho-loader"))
                .expect("the loader's sources")
                .map(|entry| entry.expect("a source file").path())
                .filter(|path| path.extension().is_some_and(|it| it == "c"));

            let folder = repository().join("target/fixtures");
            fs::create_dir_all(&folder).expect("create the fixtures' folder");
            let loader = folder.join(format!("macho-loader-{self:?}"));
            // Renamed into place, since another process may be running it.
            let draft = loader.with_extension(process::id().to_string());
            Command::new(compiler)
                .args(["-O1", "-Wall", "-Wextra", "-Werror", "-o"])
                .arg(&draft)
                .args(sources)
                .succeed();
            fs::rename(draft, &loader).expect("put the loader in place");
            loader
        })
    }
}
