//! Stubs libraries, and links programs against them.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use linkage_testkit::{Artifact, Finished, Linker, Run, linkage_tool, repository};

pub fn linkage_stub() -> Command {
    let mut command = Command::new(linkage_tool());
    command.arg("stub");
    command
}

pub fn llvm_ifs() -> Command {
    Command::new("llvm-ifs-19")
}

pub fn fixture(name: &str) -> PathBuf {
    repository().join("inspect/tests/fixtures/stubs").join(name)
}

/// `--NAME=PATH`, the only form that llvm-ifs takes.
pub fn option(name: &str, path: &Path) -> String {
    format!("--{name}={}", path.display())
}

/// The stub that `tool` makes of `input`.
pub fn stub_by(mut tool: Command, input: &Path) -> Artifact {
    let stub = Artifact::named("stub.so");
    tool.arg(input)
        .arg(option("output-elf", stub.path()))
        .succeed();
    stub
}

/// Our stubs of a library: one straight from it, and one through text.
pub fn stubs_of(library: &Path) -> [Artifact; 2] {
    let text = Artifact::named("library.ifs");
    linkage_stub()
        .arg(library)
        .arg(option("output-ifs", text.path()))
        .succeed();
    [library, text.path()].map(|input| stub_by(linkage_stub(), input))
}

/// A machine to build and run programs for.
#[derive(Clone, Copy, Debug)]
pub enum Machine {
    Host,
    /// The prefix of its compiler, and its emulator.
    Cross(&'static str, &'static str),
}

pub const AARCH64: Machine = Machine::Cross("aarch64-linux-gnu", "qemu-aarch64");
pub const POWERPC: Machine = Machine::Cross("powerpc-linux-gnu", "qemu-ppc");

/// One way to link a program.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub linker: Linker,
    pub pie: bool,
}

/// An object file, compiled both with and without `-fPIE`.
pub struct Client {
    machine: Machine,
    /// Indexed by whether it is for a PIE.
    objects: [Artifact; 2],
}

impl Machine {
    pub fn gcc(self) -> Command {
        match self {
            Self::Host => Command::new("gcc"),
            Self::Cross(prefix, _) => Command::new(format!("{prefix}-gcc")),
        }
    }

    /// Where the compiler finds a file of the system.
    pub fn system_file(self, name: &str) -> PathBuf {
        let printed = self.gcc().arg(format!("-print-file-name={name}")).succeed();
        let path = PathBuf::from(printed.stdout.trim());
        assert!(path.is_file(), "{name} is not installed for {self:?}");
        path
    }

    /// Builds the library in the fixtures, named as the loader looks for it.
    pub fn demo_library(self) -> Artifact {
        let library = Artifact::named("libdemo.so.1");
        self.gcc()
            .args(["-O1", "-shared", "-fPIC", "-Wl,-soname,libdemo.so.1", "-o"])
            .args([library.path(), &fixture("demo.c")])
            .arg(format!(
                "-Wl,{}",
                option("version-script", &fixture("demo.map"))
            ))
            .succeed();
        library
    }

    /// Compiles `source`, whose language follows from `file_name`.
    pub fn compile(self, file_name: &str, source: &str) -> Client {
        let objects = ["-fno-pie", "-fPIE"].map(|model| {
            let object = Artifact::named("client.o");
            fs::write(object.folder().join(file_name), source).unwrap();
            self.gcc()
                .current_dir(object.folder())
                .args([
                    model,
                    "-fcommon",
                    "-fno-builtin",
                    "-c",
                    file_name,
                    "-o",
                    "client.o",
                ])
                .succeed();
            object
        });
        Client {
            machine: self,
            objects,
        }
    }

    /// Runs a program with the system's libraries and `library`.
    pub fn run(self, program: &Artifact, library: &Artifact) -> Finished {
        let mut command = match self {
            Self::Host => program.command(),
            Self::Cross(prefix, emulator) => {
                let mut command = Command::new(emulator);
                command
                    .args(["-L", &format!("/usr/{prefix}")])
                    .arg(program.path());
                command
            }
        };
        command
            .current_dir(program.folder())
            .env("LD_LIBRARY_PATH", library.folder())
            .finish()
    }
}

impl Link {
    /// Each linker, PIE and not.
    pub fn all() -> impl Iterator<Item = Self> {
        Linker::ALL
            .into_iter()
            .flat_map(|linker| [true, false].map(|pie| Self { linker, pie }))
    }
}

impl Client {
    /// Links it with `arguments`. An error is what the linker printed.
    pub fn try_link(
        &self,
        link: Link,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<(Artifact, String), String> {
        let program = Artifact::named("client");
        let mut gcc = self.machine.gcc();
        // Debian keeps `ld.lld` off the PATH, and a cross compiler looks for no plain name there.
        match link.linker {
            Linker::Lld => gcc.arg("-B/usr/lib/llvm-19/bin"),
            Linker::Mold => gcc.arg("-B/usr/bin"),
            Linker::Bfd | Linker::Gold => &mut gcc,
        };
        let finished = gcc
            .args([
                link.linker.driver_flag(),
                if link.pie { "-pie" } else { "-no-pie" },
            ])
            .args(["-Wl,-z,relro", "-o"])
            .args([program.path(), self.objects[usize::from(link.pie)].path()])
            .args(arguments)
            .finish();
        if finished.status.success() {
            Ok((program, finished.stderr))
        } else {
            Err(finished.stderr)
        }
    }

    #[track_caller]
    pub fn link(
        &self,
        link: Link,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Artifact {
        match self.try_link(link, arguments) {
            Ok((program, _)) => program,
            Err(printed) => panic!("{:?} {link:?} failed:\n{printed}", self.machine),
        }
    }
}
