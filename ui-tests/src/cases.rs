//! Where the cases are. Each is a program that must not compile.

use std::fs;
use std::path::{Path, PathBuf};

/// `ours` has the messages that the macros write, and `rustc` the mistakes that only the compiler can see.
/// `elf` and `rustc-elf` have the same two kinds, where the message depends on the target.
pub const FOLDERS: &[&str] = if cfg!(target_os = "linux") {
    &["ours", "rustc", "elf", "rustc-elf"]
} else {
    &["ours", "rustc"]
};

/// The files that end in `suffix`, each as `FOLDER/NAME` without the suffix.
pub fn ending_in(suffix: &str) -> Vec<String> {
    let mut names = Vec::new();
    for folder in FOLDERS {
        for entry in fs::read_dir(path(folder)).expect("list the cases") {
            let name = entry.expect("list the cases").file_name();
            let name = format!("{folder}/{}", name.display());
            names.extend(name.strip_suffix(suffix).map(str::to_owned));
        }
    }
    names
}

/// A path in this package.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}
