//! What the macros know of the compilation that runs them.
//!
//! rustc starts a process for each crate, and expands each macro call once. An editor keeps one process for
//! all crates, and expands a call again and again, in any order. So nothing is remembered there.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{env, fs};

use super::Identity;
use super::submissions::Submissions;
use crate::order::Order;

/// What earlier macro calls of this crate have left.
#[derive(Default)]
pub struct Memory {
    counts: HashMap<String, usize>,
    pub order: Order,
    pub submissions: Submissions,
}

impl Memory {
    /// Counts `key`, and gives how often it came before.
    pub fn repeats(&mut self, key: String) -> usize {
        let count = self.counts.entry(key).or_default();
        *count += 1;
        *count - 1
    }
}

/// The crate that rustc is compiling, or `None` in an editor.
static CRATE: LazyLock<Option<Identity>> = LazyLock::new(|| crate_of(&arguments()));

/// The memory of this compilation, or `None` in an editor.
pub fn memory() -> Option<MutexGuard<'static, Memory>> {
    static MEMORY: LazyLock<Mutex<Memory>> = LazyLock::new(Mutex::default);
    CRATE.map(|_| MEMORY.lock().unwrap_or_else(PoisonError::into_inner))
}

/// How many earlier calls in this crate gave the same `key`.
pub fn repeats(key: String) -> usize {
    memory().map_or(0, |mut memory| memory.repeats(key))
}

/// Equal for two compilations only if rustc takes them for one crate.
pub fn this_crate() -> Identity {
    CRATE.unwrap_or_else(|| Identity::hash(&[&cargo("CARGO_CRATE_NAME"), &package()]))
}

/// Differs between two crates that [`this_crate`] takes for one, as they differ in their root file or in an option.
/// It changes with every edit of that file, so only what must tell such twins apart may depend on it.
pub fn fingerprint() -> Identity {
    static FINGERPRINT: LazyLock<Identity> = LazyLock::new(|| {
        let mut parts = arguments();
        for part in &mut parts {
            if part.ends_with(".rs") {
                *part = fs::read_to_string(&part).unwrap_or_default();
            } else if part.contains(['/', '\\']) {
                // A path depends on where the checkout lies.
                part.clear();
            }
        }
        // Cargo passes the terminal's width.
        parts.retain(|part| !part.starts_with("--diagnostic-width"));
        Identity::hash(&Vec::from_iter(parts.iter().map(String::as_str)))
    });
    *FINGERPRINT
}

/// What Cargo says of the crate being compiled. Without Cargo it is empty.
pub fn cargo(variable: &str) -> String {
    env::var(variable).unwrap_or_default()
}

/// The package and version. A binary may have its library's crate name, so it is marked.
pub fn package() -> String {
    let binary = env::var_os("CARGO_BIN_NAME").map_or("", |_| "+bin");
    let (name, version) = (cargo("CARGO_PKG_NAME"), cargo("CARGO_PKG_VERSION"));
    format!("{name}@{version}{binary}")
}

/// Differs between compilers, as the identity of a standard type does. The compiler that runs a macro
/// also built it.
pub fn compiler() -> String {
    let id = std::any::TypeId::of::<std::cmp::Ordering>();
    Identity::hash(&[&format!("{id:?}")]).text()
}

/// The name of the program that runs the macros.
fn program() -> String {
    let program = env::args_os().next().unwrap_or_default();
    file_name(&program.to_string_lossy()).to_owned()
}

/// Whether the crate is linked into something that no other Rust crate can depend on.
pub fn is_final() -> bool {
    let is_library =
        |argument: &String| matches!(argument.rsplit('=').next(), Some("lib" | "rlib"));
    CRATE.is_some() && !arguments().iter().any(is_library)
}

/// Whether the crate's object files go to the linker as they are, and not in an archive that it picks from.
pub fn is_linked_directly() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        is_final()
            && !arguments()
                .iter()
                .any(|argument| argument.contains("staticlib"))
    });
    *ANSWER
}

/// What `--target` says, if rustc was given one.
pub fn target() -> Option<&'static str> {
    static TARGET: LazyLock<Option<String>> = LazyLock::new(|| {
        let mut rest = arguments().into_iter();
        let option =
            rest.find(|argument| argument == "--target" || argument.starts_with("--target="))?;
        option
            .strip_prefix("--target=")
            .map(str::to_owned)
            .or_else(|| rest.next())
    });
    TARGET.as_deref()
}

pub fn is_rustdoc() -> bool {
    program().starts_with("rustdoc")
}

/// The crates that this compilation was given, by the names that its code would use. An editor links nothing,
/// so there the list is empty. `None` if they cannot be known.
pub fn dependencies() -> Option<Vec<String>> {
    if CRATE.is_none() {
        let program = program();
        let is_editor = ["proc-macro", "proc_macro", "rust-analyzer", "intellij"]
            .iter()
            .any(|name| program.contains(name));
        return is_editor.then(Vec::new);
    }
    dependencies_in(&arguments())
}

/// Reads each `--extern [OPTIONS:]NAME[=PATH]`.
fn dependencies_in(arguments: &[String]) -> Option<Vec<String>> {
    let (mut names, mut rest) = (Vec::new(), arguments.iter());
    while let Some(argument) = rest.next() {
        let value = match argument.strip_prefix("--extern=") {
            Some(value) => value,
            None if argument == "--extern" => rest.next()?,
            // A file of arguments that could not be read.
            None if argument.starts_with('@') => return None,
            None => continue,
        };
        let name = value.split('=').next()?;
        let (options, name) = name.split_once(':').unwrap_or(("", name));
        // Cargo marks so the standard crates that it builds itself, and a `no_std` program must not get `std`.
        if !options.contains("noprelude") && !names.iter().any(|known| known == name) {
            names.push(name.to_owned());
        }
    }
    Some(names)
}

/// The command line of this process, with each `@file` replaced by its lines.
fn arguments() -> Vec<String> {
    let mut arguments = Vec::new();
    for argument in env::args_os().skip(1) {
        let argument = argument.to_string_lossy();
        match argument.strip_prefix('@').map(fs::read_to_string) {
            Some(Ok(lines)) => arguments.extend(lines.lines().map(str::to_owned)),
            _ => arguments.push(argument.into_owned()),
        }
    }
    arguments
}

/// Hashes what rustc tells crates apart by: the name, each `-C metadata`, and the kind of output.
/// `None` if this is not a compiler's command line.
fn crate_of(arguments: &[String]) -> Option<Identity> {
    let (mut name, mut input, mut parts) = (None, None, Vec::new());
    let mut rest = arguments.iter();
    while let Some(argument) = rest.next() {
        let mut value_of = |option| match argument.strip_prefix(option)? {
            "" => rest.next().map(String::as_str),
            joined => Some(joined.trim_start_matches('=')),
        };
        if let Some(value) = value_of("--crate-name") {
            name = Some(value.to_owned());
        } else if let Some(value) = value_of("--crate-type") {
            parts.push(value);
        } else if let Some(value) = value_of("-C").or_else(|| value_of("--codegen")) {
            parts.extend(value.starts_with("metadata=").then_some(value));
        } else if argument == "--test" {
            parts.push(argument);
        } else if argument == "-" || argument.ends_with(".rs") {
            input = Some(argument);
        }
    }
    let name = name.or_else(|| input.map(|file| name_from_source(file)))?;
    parts.push(&name);
    Some(Identity::hash(&parts))
}

/// Without `--crate-name`, rustc names a crate by its `#![crate_name]`, or else by its file.
fn name_from_source(file: &str) -> String {
    let mut name = file_name(file).to_owned();
    for line in fs::read_to_string(file).unwrap_or_default().lines() {
        if line.contains("crate_name") {
            name += line;
        }
    }
    name
}

/// A path without its folder, which depends on where the checkout lies.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    fn crate_of(line: &str) -> Option<u64> {
        let arguments = Vec::from_iter(line.split(' ').map(str::to_owned));
        super::crate_of(&arguments).map(|identity| identity.0)
    }

    #[test]
    fn every_spelling_of_an_option_gives_one_crate() {
        let expected = crate_of("--crate-name a -C metadata=1 src/lib.rs").unwrap();
        for line in [
            "--crate-name=a -Cmetadata=1 elsewhere/lib.rs",
            "--codegen metadata=1 --crate-name a -C opt-level=3",
            "--codegen=metadata=1 --crate-name a --cfg x",
        ] {
            assert_eq!(crate_of(line), Some(expected), "{line}");
        }
    }

    #[test]
    fn what_rustc_tells_apart_differs() {
        let lines = [
            "--crate-name a",
            "--crate-name b",
            "--crate-name a --test",
            "--crate-name a --crate-type lib",
            "--crate-name a -Cmetadata=1",
            "--crate-name a -Cmetadata=1 -Cmetadata=2",
            "one.rs",
            "two.rs",
        ];
        let crates = std::collections::HashSet::<_>::from_iter(lines.map(crate_of));
        assert_eq!(crates.len(), lines.len());
    }

    #[test]
    fn dependencies_are_read_in_every_spelling() {
        let read = |line: &str| {
            super::dependencies_in(&Vec::from_iter(line.split(' ').map(str::to_owned)))
        };
        let line = r"--extern a=C:\liba.rlib --extern=b --extern priv:c=x --extern noprelude,nounused:std=x --extern a=y --extern-html-root-url d=x";
        assert_eq!(read(line).unwrap(), ["a", "b", "c"]);
        assert_eq!(read("--extern a @unreadable"), None);
    }

    #[test]
    fn an_editors_server_is_no_compiler() {
        assert_eq!(crate_of("--format postcard-legacy"), None);
    }
}
