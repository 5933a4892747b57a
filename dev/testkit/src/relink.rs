//! Compiling a fixture once, and linking it with each of the ELF linkers that are installed.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Artifact, Build, Linker, Run, tools_folder};

/// One installed release of an ELF linker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkerRelease {
    /// The one in Debian 12.
    Debian(Linker),
    /// The one in `$LINKAGE_TOOLS/linkers`.
    Current(Linker),
}

impl LinkerRelease {
    /// Every release. gold has no current one, as binutils has dropped it.
    pub const ALL: [Self; 7] = [
        Self::Debian(Linker::Lld),
        Self::Debian(Linker::Bfd),
        Self::Debian(Linker::Gold),
        Self::Debian(Linker::Mold),
        Self::Current(Linker::Lld),
        Self::Current(Linker::Bfd),
        Self::Current(Linker::Mold),
    ];

    /// The options that make a C compiler use it. The first must precede any other `-B`, and the second must follow
    /// any other `-fuse-ld`.
    fn driver_flags(self) -> (String, &'static str) {
        let folder = match self {
            Self::Debian(Linker::Lld) => PathBuf::from("/usr/lib/llvm-19/bin"),
            Self::Debian(_) => PathBuf::from("/usr/bin"),
            Self::Current(Linker::Bfd) => tools_folder("linkers/x86_64-conda-linux-gnu/bin"),
            Self::Current(_) => tools_folder("linkers/bin"),
        };
        let (Self::Debian(linker) | Self::Current(linker)) = self;
        // Without this check the compiler would quietly take another release from `PATH`.
        let program = folder.join(linker.driver_flag().replace("-fuse-ld=", "ld."));
        assert!(
            program.is_file(),
            "{} is missing: run dev/scripts/install-tools",
            program.display()
        );
        (format!("-B{}", folder.display()), linker.driver_flag())
    }
}

/// What one linker made of a program.
#[derive(Debug)]
pub struct Link {
    /// The linker.
    pub linker: LinkerRelease,
    /// The program, unless the link failed.
    pub program: Option<Artifact>,
    /// What the linker printed.
    pub messages: String,
}

impl Link {
    /// Expects a program and no warning.
    #[track_caller]
    pub fn silent_success(self) -> Artifact {
        assert_eq!(self.messages, "", "{:?}", self.linker);
        self.program.expect("a failed link prints why")
    }

    /// Expects no program, and returns what the linker printed.
    #[track_caller]
    pub fn failure(&self) -> &str {
        assert!(self.program.is_none(), "the link should fail: {self:?}");
        &self.messages
    }
}

impl Build {
    /// Compiles a program for this machine, and gives rustc's object files and options to every linker.
    #[track_caller]
    pub fn link_with_every_linker(&self) -> Vec<Link> {
        let outputs = LinkerRelease::ALL.map(|linker| (linker, Artifact::named("program")));
        let driver = driver(&outputs);
        // Only the last crate sees these options, so its dependencies are shared with ordinary builds.
        let linker = format!("-Clinker={}", driver.path().display());
        let error = self.final_crate_error(&[&linker]);
        assert!(error.contains(LINKED), "no linker ran:\n{error}");

        let link = |(linker, output): (_, Artifact)| Link {
            linker,
            messages: fs::read_to_string(output.folder().join("messages")).expect("read messages"),
            program: output.folder().join("succeeded").exists().then_some(output),
        };
        outputs.into_iter().map(link).collect()
    }
}

const LINKED: &str = "every linker has had its turn";

/// A stand-in for `cc`, since rustc deletes some of the linker's inputs when that returns. It fails, so that cargo
/// keeps no result.
fn driver(outputs: &[(LinkerRelease, Artifact)]) -> Artifact {
    let mut script = String::from("#!/bin/sh\n");
    for (linker, output) in outputs {
        let (search, choice) = linker.driver_flags();
        let [search, program, folder] = [Path::new(&search), output.path(), output.folder()]
            .map(|path| format!("'{}'", path.display().to_string().replace('\'', r"'\''")));
        writeln!(
            script,
            r#"cc {search} "$@" {choice} -o {program} >{folder}/messages 2>&1 && touch {folder}/succeeded"#
        )
        .expect("a string grows");
    }
    writeln!(script, "echo {LINKED}; exit 1").expect("a string grows");

    let text = Artifact::named("every-linker-gcc");
    fs::write(text.path(), script).expect("write the driver");
    let driver = Artifact::copy_of(text.path());
    Command::new("chmod").arg("+x").arg(driver.path()).succeed();
    driver
}
