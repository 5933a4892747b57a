//! Keeping what rustc gives its linker, and giving that to ld64 or lld.

use std::fs;
use std::process::Command;

use super::{Cpu, rustlib, sdk};
use crate::{Artifact, Build, Finished, Run, Toolchain, repository, tools_folder};

/// A Mach-O linker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linker {
    /// Apple's.
    Ld64,
    /// The one that comes with Rust.
    Lld,
}

/// How a file lists the pointers that the loader must fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixups {
    /// As for rustc's default version of macOS. Constructors are pointers.
    Opcodes,
    /// As for macOS 14. The linker also turns constructors into offsets.
    Chains,
}

/// One way to link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link(pub Linker, pub Fixups);

impl Link {
    /// Every way.
    pub const ALL: [Self; 4] = [
        Self(Linker::Ld64, Fixups::Opcodes),
        Self(Linker::Ld64, Fixups::Chains),
        Self(Linker::Lld, Fixups::Opcodes),
        Self(Linker::Lld, Fixups::Chains),
    ];
}

/// A program or shared library that is compiled, but not yet linked.
#[derive(Debug)]
pub struct Objects {
    cpu: Cpu,
    /// What `dev/scripts/record-link` wrote, unpacked beside itself.
    recording: Artifact,
}

impl Objects {
    /// Compiles `build` for macOS.
    #[track_caller]
    pub fn build(cpu: Cpu, build: Build) -> Self {
        match Self::try_build(cpu, build) {
            Ok(objects) => objects,
            Err(failure) => panic!("{failure}"),
        }
    }

    /// The same, or else the command and what cargo printed.
    pub fn try_build(cpu: Cpu, build: Build) -> Result<Self, String> {
        let recorder = repository().join("dev/scripts/record-link");
        let recording = build
            .toolchain(Toolchain::Cross)
            .target(cpu.tuple())
            .env("SDKROOT", sdk::folder(cpu))
            .rustflag(&format!("-Clinker={}", recorder.display()))
            .rustflag("-Clinker-flavor=ld")
            // rustc would try to strip the recording.
            .rustflag("-Cstrip=none")
            .try_build()?;
        Command::new("tar")
            .current_dir(recording.folder())
            .arg("-xf")
            .arg(recording.path())
            .succeed();
        Ok(Self { cpu, recording })
    }

    /// Links them, and expects neither an error nor a warning.
    #[track_caller]
    pub fn link(&self, link: Link) -> Artifact {
        let (output, finished) = self.try_link(link);
        assert!(
            finished.status.success() && finished.stderr.is_empty(),
            "{:?} {link:?} ended with {finished}",
            self.cpu
        );
        output
    }

    /// Expects the linker to report an error, rather than to succeed or crash, and returns what it printed.
    #[track_caller]
    pub fn link_error(&self, link: Link) -> String {
        let (_, finished) = self.try_link(link);
        assert!(
            finished.status.code() == Some(1),
            "{:?} {link:?} should fail, but ended with {finished}",
            self.cpu
        );
        finished.stderr
    }

    #[track_caller]
    fn try_link(&self, Link(linker, fixups): Link) -> (Artifact, Finished) {
        let folder = self.recording.folder();
        let recorded = fs::read_to_string(folder.join("arguments")).expect("read the arguments");
        let mut arguments: Vec<_> = recorded.lines().collect();
        if fixups == Fixups::Chains {
            let option = arguments.iter().position(|&it| it == "-platform_version");
            // The platform, its oldest version, and the version of the SDK.
            arguments[option.expect("rustc names a platform") + 2..][..2].fill("14.0");
        }

        let output = Artifact::named(self.recording.path().file_name().expect("a file's name"));
        let finished = command(linker, self.cpu)
            .current_dir(folder)
            .args(arguments)
            .arg("-o")
            .arg(output.path())
            .finish();
        (output, finished)
    }
}

fn command(linker: Linker, cpu: Cpu) -> Command {
    let ld64 = |name| Command::new(tools_folder("ld64").join("bin").join(name));
    match (linker, cpu) {
        (Linker::Ld64, Cpu::X86_64) => ld64("x86_64-apple-darwin13.4.0-ld"),
        (Linker::Ld64, Cpu::Arm64) => ld64("arm64-apple-darwin20.0.0-ld"),
        (Linker::Lld, _) => {
            let host = rustlib(Toolchain::host());
            let mut lld = Command::new(host.join("bin/rust-lld"));
            lld.args(["-flavor", "darwin"]);
            lld
        }
    }
}
