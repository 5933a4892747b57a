//! Running cargo on a fixture package.
//!
//! All builds with one toolchain share a target folder and name their `--target`, which keeps their flags away from
//! the macro crate. So syn is compiled once for `dev` and once for `release`, however many builds there are.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::{Artifact, Diagnostic, Finished, Linker, Package, Profile, Run, Toolchain, repository};

/// One way to build a [`Package`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Build {
    sources: Sources,
    profile: Profile,
    toolchain: Toolchain,
    target: String,
    rustflags: Vec<String>,
    cargo_args: Vec<String>,
    env: Vec<(String, OsString)>,
}

#[derive(Clone, Debug)]
enum Sources {
    InMemory(Box<Package>),
    Folder(PathBuf),
}

impl Build {
    /// A `dev` build for this machine, with the back end that the tests themselves were built with.
    pub fn new(package: &Package) -> Self {
        Self::of(Sources::InMemory(Box::new(package.clone())))
    }

    /// The same for a package in this folder of the repository.
    pub fn of_folder(folder: &str) -> Self {
        Self::of(Sources::Folder(repository().join(folder)))
    }

    fn of(sources: Sources) -> Self {
        let build = Self {
            sources,
            profile: Profile::default(),
            toolchain: Toolchain::default(),
            target: Toolchain::host().to_owned(),
            rustflags: Vec::new(),
            cargo_args: Vec::new(),
            env: Vec::new(),
        };
        if cfg!(linkage_portable) {
            build.cfg("linkage_portable")
        } else {
            build
        }
    }

    /// Chooses the profile.
    pub fn profile(mut self, profile: Profile) -> Self {
        self.profile = profile;
        self
    }

    /// Chooses the toolchain.
    pub fn toolchain(mut self, toolchain: Toolchain) -> Self {
        self.toolchain = toolchain;
        self
    }

    /// Chooses the target.
    pub fn target(mut self, target: &str) -> Self {
        self.target = target.to_owned();
        self
    }

    /// Chooses the ELF linker.
    pub fn linker(self, linker: Linker) -> Self {
        self.link_arg(linker.driver_flag())
    }

    /// Links at a fixed address.
    pub fn non_pie(self) -> Self {
        self.rustflag("-Crelocation-model=static")
    }

    /// Links the C library statically.
    pub fn static_linked(self) -> Self {
        self.rustflag("-Ctarget-feature=+crt-static")
    }

    /// Strips every symbol.
    pub fn stripped(self) -> Self {
        self.rustflag("-Cstrip=symbols")
    }

    /// Sets a `--cfg` in every crate of the target.
    pub fn cfg(self, cfg: &str) -> Self {
        self.rustflag(&format!("--cfg={cfg}"))
    }

    /// Passes an argument to the linker's driver.
    pub fn link_arg(self, argument: &str) -> Self {
        self.rustflag(&format!("-Clink-arg={argument}"))
    }

    /// Links an object file or a library in.
    pub fn link(self, input: &Artifact) -> Self {
        self.link_arg(&input.path().display().to_string())
    }

    /// Passes a flag to rustc for every crate of the target.
    pub fn rustflag(mut self, flag: &str) -> Self {
        self.rustflags.push(flag.to_owned());
        self
    }

    /// Passes an argument to cargo, such as `-Zbuild-std`.
    pub fn cargo_arg(mut self, argument: &str) -> Self {
        self.cargo_args.push(argument.to_owned());
        self
    }

    /// Sets an environment variable for cargo.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name.to_owned(), value.as_ref().to_owned()));
        self
    }

    /// Builds the package, and returns its program or library.
    #[track_caller]
    pub fn build(&self) -> Artifact {
        match self.try_build() {
            Ok(artifact) => artifact,
            Err(failure) => panic!("{failure}"),
        }
    }

    /// The same, or else the command and what cargo printed.
    pub fn try_build(&self) -> Result<Artifact, String> {
        let (mut cargo, _lock) = self.prepare("build");
        let finished = cargo
            .arg("--message-format=json-render-diagnostics")
            .finish();
        if !finished.status.success() {
            return Err(format!("{cargo:?} failed:\n{}", finished.stderr));
        }
        // A library may finish before its dependencies do, as it needs only their metadata.
        let messages = own_messages(&cargo, &finished);
        Ok(Artifact::copy_of_built(&last_artifact(&messages)))
    }

    /// Expects the build to fail, and returns what cargo printed.
    #[track_caller]
    pub fn build_error(&self) -> String {
        let (mut cargo, _lock) = self.prepare("build");
        cargo.fail().stderr
    }

    /// The same, with flags that rustc gets only for the package's own crate.
    #[track_caller]
    pub(crate) fn final_crate_error(&self, flags: &[&str]) -> String {
        let (mut cargo, _lock) = self.prepare("rustc");
        cargo.arg("--").args(flags).fail().stderr
    }

    /// Runs `check` or `build` on every target of the package, and returns the errors and warnings.
    ///
    /// It panics if the failure lies elsewhere, such as in the manifest or a dependency.
    #[track_caller]
    pub fn diagnostics(&self, subcommand: &str) -> Vec<Diagnostic> {
        let (mut cargo, _lock) = self.prepare(subcommand);
        let finished = cargo
            .args(["--keep-going", "--message-format=json"])
            .finish();
        let messages = own_messages(&cargo, &finished);
        let diagnostics: Vec<_> = messages.iter().filter_map(Diagnostic::parse).collect();
        assert!(
            finished.status.success() || diagnostics.iter().any(|it| it.is_error),
            "{cargo:?} failed with {finished}"
        );
        diagnostics
    }

    /// Expects another subcommand, such as `test` or `clippy`, to succeed.
    #[track_caller]
    pub fn cargo(&self, subcommand: &str, arguments: &[&str]) -> Finished {
        let (mut cargo, _lock) = self.prepare(subcommand);
        cargo.args(arguments).succeed()
    }

    /// Runs a tool that drives cargo itself, with cargo's options after its own `arguments`.
    #[track_caller]
    pub fn through(&self, tool: &Path, arguments: &[&str]) -> Finished {
        let (cargo, _lock) = self.prepare("build");
        let mut command = Command::new(tool);
        command.args(arguments).args(cargo.get_args().skip(1));
        command.current_dir(cargo.get_current_dir().expect("cargo has a folder"));
        for (name, value) in cargo.get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command.finish()
    }

    /// Writes the sources out. Until the returned lock is dropped, no other test touches them or the output.
    fn prepare(&self, subcommand: &str) -> (Command, File) {
        let shared = repository()
            .join("target")
            .join("fixtures")
            .join(self.toolchain.name());
        fs::create_dir_all(&shared).expect("create the fixtures' folder");
        let lock = File::create(shared.join("lock")).expect("create the fixtures' lock");
        lock.lock().expect("lock the fixtures' folder");

        let folder = match &self.sources {
            Sources::Folder(folder) => folder.clone(),
            Sources::InMemory(package) => {
                // Fresh files every time, or cargo could take one fixture for an earlier one of the same name.
                let sources = shared.join("sources").join(package.name());
                if sources.exists() {
                    fs::remove_dir_all(&sources).expect("remove an earlier fixture");
                }
                package.write_workspace(&sources)
            }
        };

        let rustflags = self.rustflags.iter().map(String::as_str);
        let rustflags: Vec<_> = rustflags
            .chain(self.profile.rustflags().iter().copied())
            .collect();
        let mut cargo = self.toolchain.command("cargo");
        cargo
            .current_dir(folder)
            .args([subcommand, "--color=never", "--target", &self.target])
            .args(["--profile", self.profile.cargo_profile()])
            .args(&self.cargo_args)
            .env("CARGO_TARGET_DIR", shared.join("target"))
            .env("CARGO_ENCODED_RUSTFLAGS", rustflags.join("\x1f"))
            .envs(self.env.iter().cloned());
        (cargo, lock)
    }
}

/// What cargo printed as JSON.
pub(crate) fn messages(finished: &Finished) -> Vec<Value> {
    let lines = finished.stdout.lines();
    lines
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect()
}

/// The messages about the package in cargo's own folder.
fn own_messages(cargo: &Command, finished: &Finished) -> Vec<Value> {
    let mut messages = messages(finished);
    messages.retain(|message| {
        let manifest = message["manifest_path"].as_str().map(Path::new);
        manifest.and_then(Path::parent) == cargo.get_current_dir()
    });
    messages
}

/// The main file of the crate that cargo finished last, which is the one that depends on all the others.
pub(crate) fn last_artifact(messages: &[Value]) -> PathBuf {
    let artifact = messages
        .iter()
        .rfind(|message| message["reason"] == "compiler-artifact")
        .expect("cargo built something");
    let path = artifact["executable"]
        .as_str()
        .or(artifact["filenames"][0].as_str());
    Path::new(path.expect("an artifact has a file")).to_owned()
}
