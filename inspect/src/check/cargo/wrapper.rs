//! Stands between cargo and rustc.
//!
//! Only rustc's command lines say exactly which build of which crate each target may use, and under
//! what name: `cargo metadata` merges the features of all members, build scripts and tests. The wrapper
//! also turns LTO off wherever it was asked for, so that rlibs hold machine code and reach the linker
//! under their own names. Neither changes which crates rustc loads.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use cargo_config2::{Config, de};

use super::unit::Unit;
use crate::check::Error;
use crate::project;

/// Names the folder of records, and tells the process that it is a wrapper.
pub(super) const RECORDS_VARIABLE: &str = "LINKAGE_CHECK_RECORDS";
/// Names the wrapper that cargo would have run, such as a compiler cache. It is empty if there is none.
pub(super) const INNER_VARIABLE: &str = "LINKAGE_CHECK_WRAPPER";

/// Codegen options that hide what a crate registers, or only cost time.
const HIDING_OPTIONS: [&str; 4] = ["linker-plugin-lto", "strip", "debuginfo", "split-debuginfo"];

/// Runs rustc and gives its exit code, if [`check_build`](super::check_build) had cargo start this
/// process. A program that names itself as the wrapper calls this first thing in `main`.
pub fn run_as_rustc_wrapper() -> Option<ExitCode> {
    let records = PathBuf::from(env::var_os(RECORDS_VARIABLE)?);
    let mut words = env::args_os().skip(1);
    // A build script inherits `RECORDS_VARIABLE` and may itself run `linkage`, so this process is the
    // wrapper only if its first argument looks like a compiler.
    // Cargo puts a `RUSTC_WORKSPACE_WRAPPER` before it.
    let second = env::args_os().nth(2).map(PathBuf::from).unwrap_or_default();
    let rustc = words.next().filter(|word| {
        let word = Path::new(word);
        word.components().count() > 1
            || word.to_string_lossy().contains("rustc")
            || second.file_stem() == Some("rustc".as_ref())
    })?;
    let words = words.map(|word| word.into_string().map_err(|_| "an argument is not UTF-8"));
    let words = words.collect::<Result<_, _>>().map_err(io::Error::other);
    let status = words.and_then(|words| compile(&rustc, words, &records));
    Some(match status {
        Ok(status) if status.success() => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            let program = compiler(&rustc).get_program().to_owned();
            let _ = writeln!(
                io::stderr(),
                "error: running {}: {error}",
                program.display()
            );
            ExitCode::FAILURE
        }
    })
}

/// The wrapper that `cargo build` would run with these arguments, or nothing.
pub(super) fn configured_wrapper(arguments: &[OsString]) -> Result<OsString, Error> {
    // Within a build script of another check, `RUSTC_WRAPPER` is this program.
    if let Some(wrapper) = env::var_os(INNER_VARIABLE).or_else(|| env::var_os("RUSTC_WRAPPER")) {
        return Ok(wrapper);
    }
    for option in project::take_option(arguments, "--config").0.iter().rev() {
        let (file, refuse) = (Path::new(option), |error: &dyn ToString| {
            Error::configuration("`--config`", error.to_string())
        });
        // A relative path in a file starts from the folder above the file's own.
        let (config, base) = match file.is_file() {
            true => (
                de::Config::load_file(file).map_err(|error| refuse(&error))?,
                file.parent().unwrap_or(file).join(".."),
            ),
            false => (
                toml::from_str(&option.to_string_lossy()).map_err(|error| refuse(&error))?,
                PathBuf::new(),
            ),
        };
        if let Some(wrapper) = config
            .build
            .rustc_wrapper
            .map(|wrapper| PathBuf::from(wrapper.val))
        {
            return Ok(match wrapper.components().count() {
                0 | 1 => wrapper.into(),
                _ => std::path::absolute(base.join(&wrapper))
                    .map_err(Error::io(&wrapper))?
                    .into(),
            });
        }
    }
    let config =
        Config::load().map_err(|error| Error::configuration("cargo's configuration", error))?;
    Ok(config.build.rustc_wrapper.unwrap_or_default().into())
}

/// What cargo would have run in our place.
fn compiler(rustc: &OsStr) -> Command {
    let wrapper = env::var_os(INNER_VARIABLE).filter(|wrapper| !wrapper.is_empty());
    let mut command = Command::new(wrapper.as_deref().unwrap_or(rustc));
    command.args(wrapper.map(|_| rustc));
    command
}

fn compile(rustc: &OsStr, words: Vec<String>, records: &Path) -> io::Result<ExitStatus> {
    let asked = expand_argument_files(&words)?;
    let mut unit = Unit::current(asked.clone())?;
    // Cargo runs rustc to ask for its version and targets, and build scripts run it to test for
    // features. Neither compiles a part of the program, so neither is recorded.
    if env::var("CARGO_CRATE_NAME").as_deref() != Ok(unit.crate_name()) {
        return compiler(rustc).args(words).status();
    }

    let record = record_path(records, &unit);
    let command = |arguments: &[String]| {
        let mut command = compiler(rustc);
        if words.iter().any(|word| word.starts_with('@')) {
            let file = record.with_extension("arguments");
            fs::write(&file, arguments.join("\n"))?;
            command.arg(format!("@{}", file.display()));
        } else {
            command.args(arguments);
        }
        io::Result::Ok(command)
    };
    let with_lto = without_options(asked, &HIDING_OPTIONS);
    let mut plain = without_options(with_lto.clone(), &["lto"]);
    let status = if unit.runs_linker() {
        let uses_lto = plain != with_lto;
        let printed = record.with_extension("link");
        fs::write(&printed, "")?;
        plain.push(format!("--print=link-args={}", printed.display()));
        // Only its object files say whether a static in a section that nothing loads has a value.
        plain.extend(unit.is_for_bare_metal().then(|| "-Csave-temps".to_owned()));
        let attempt = command(&plain)?.stdout(Stdio::inherit()).output()?;
        unit.link_command = String::from_utf8_lossy(&fs::read(printed)?).into_owned();
        // Firmware may fit in its flash only with LTO, so a failed link without LTO is tried again with it.
        // The failed link has still printed its command, which names the crates that were loaded.
        if uses_lto && !attempt.status.success() && !unit.link_command.is_empty() {
            command(&with_lto)?.status()?
        } else {
            io::stderr().write_all(&attempt.stderr)?;
            attempt.status
        }
    } else {
        command(&plain)?.status()?
    };
    if status.success() {
        fs::write(record, serde_json::to_vec(&unit)?)?;
    }
    Ok(status)
}

/// Named for the outputs, so that a build which replaces them replaces the record too.
fn record_path(records: &Path, unit: &Unit) -> PathBuf {
    let output = unit.output_folder().join(unit.stem());
    let target_folder = records.parent().unwrap_or(records);
    let relative = output.strip_prefix(target_folder).unwrap_or(&output);
    let name = relative.to_string_lossy().replace(['/', '\\', ':'], "+");
    let kind = if unit.is_program() { "bin" } else { "lib" };
    records.join(format!("{name}.{kind}.json"))
}

/// Cargo passes `@file` when a command line is too long.
fn expand_argument_files(words: &[String]) -> io::Result<Vec<String>> {
    let mut expanded = Vec::new();
    for word in words {
        match word.strip_prefix('@') {
            Some(file) => expanded.extend(fs::read_to_string(file)?.lines().map(str::to_owned)),
            None => expanded.push(word.clone()),
        }
    }
    Ok(expanded)
}

fn without_options(words: Vec<String>, names: &[&str]) -> Vec<String> {
    let is_dropped = |option: &str| {
        let name = option.split('=').next().unwrap_or_default();
        names.contains(&name.replace('_', "-").as_str())
    };
    let mut kept = Vec::new();
    let mut words = words.into_iter().peekable();
    while let Some(word) = words.next() {
        let dropped = match word.as_str() {
            "-C" | "--codegen" => words.next_if(|option| is_dropped(option)).is_some(),
            joined => (joined
                .strip_prefix("-C")
                .or(joined.strip_prefix("--codegen=")))
            .is_some_and(is_dropped),
        };
        if !dropped {
            kept.push(word);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::without_options;

    #[test]
    fn every_spelling_of_a_dropped_option_goes() {
        let words = "-C lto -Clto=thin -C opt-level=3 --codegen strip=symbols \
                     --codegen=linker_plugin_lto -Clink-arg=lto lto";
        let words = words.split_whitespace().map(str::to_owned).collect();
        assert_eq!(
            without_options(words, &["lto", "strip", "linker-plugin-lto"]),
            ["-C", "opt-level=3", "-Clink-arg=lto", "lto"]
        );
    }
}
