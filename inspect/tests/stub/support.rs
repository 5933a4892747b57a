//! Runs `linkage stub` in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use linkage_testkit::{Finished, Run};
use tempfile::TempDir;

pub const HEADER: &str = "--- !ifs-v1\nIfsVersion:      3.0\n";

pub fn fixture(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/stubs");
    fs::read(folder.join(name)).unwrap()
}

pub fn text_fixture(name: &str) -> String {
    String::from_utf8(fixture(name)).unwrap()
}

/// A document with these lines before `Symbols`, and these symbols, each given without its braces.
pub fn ifs(lines: &str, symbols: &[&str]) -> String {
    let symbols: String = symbols
        .iter()
        .map(|it| format!("  - {{ {it} }}\n"))
        .collect();
    let key = if symbols.is_empty() {
        "Symbols:         []"
    } else {
        "Symbols:"
    };
    format!("{HEADER}{lines}{key}\n{symbols}...\n")
}

/// A folder to run in. Arguments are given as one string, split at spaces.
pub struct Folder(TempDir);

impl Folder {
    /// One that holds `contents` as the file `in`.
    pub fn with_input(contents: impl AsRef<[u8]>) -> Self {
        Self(TempDir::new().unwrap()).with("in", contents)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn file_names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|it| it.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_linkage"));
        command
            .current_dir(&self.0)
            .arg("stub")
            .args(arguments.split_whitespace());
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Finished {
        self.command(arguments).succeed()
    }

    /// The IFS text that it writes.
    #[track_caller]
    pub fn text(&self, arguments: &str) -> String {
        self.run(&format!("{arguments} --output-ifs=-")).stdout
    }

    /// Expects an error that mentions each of `phrases`, and no output.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, phrases: &[&str]) {
        let before = self.file_names();
        let finished = self.command(arguments).finish();
        assert_eq!(
            (finished.status.code(), &*finished.stdout),
            (Some(2), ""),
            "{finished}"
        );
        for phrase in phrases {
            assert!(
                finished.stderr.contains(phrase),
                "no {phrase:?} in {finished}"
            );
        }
        assert_eq!(self.file_names(), before);
    }
}

/// The text that `input` is rewritten as.
#[track_caller]
pub fn rewritten(input: impl AsRef<[u8]>) -> String {
    Folder::with_input(input).text("in")
}

#[track_caller]
pub fn assert_refused(input: impl AsRef<[u8]>, phrases: &[&str]) {
    Folder::with_input(input).refuses("in --output-ifs=out", phrases);
}
