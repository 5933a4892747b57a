//! What running a command costs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

/// A command that succeeded.
pub struct Run {
    pub stdout: String,
    /// User and system time, its descendants' included. Other load on the machine barely changes it.
    pub cpu: Duration,
    pub elapsed: Duration,
}

/// Runs `command`, and fails unless it succeeds.
pub fn run(command: &mut Command) -> Result<Run> {
    let (cpu_before, start) = (cpu_of_children()?, Instant::now());
    let output = command
        .output()
        .with_context(|| format!("cannot start {:?}", command.get_program()))?;
    let elapsed = start.elapsed();
    ensure!(
        output.status.success(),
        "{command:?} ended with {}:\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(Run {
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        cpu: cpu_of_children()? - cpu_before,
        elapsed,
    })
}

fn cpu_of_children() -> Result<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let microseconds = (usage.user_time() + usage.system_time()).num_microseconds();
    Ok(Duration::from_micros(microseconds.try_into()?))
}

/// How many instructions the loader and constructors run before `program`'s `main`, as valgrind counts
/// them. The program must have its symbols.
pub fn instructions_before_main(program: &Path) -> Result<u64> {
    let folder = tempfile::tempdir()?;
    run(Command::new("valgrind")
        .current_dir(&folder)
        .args(["--tool=callgrind", "--dump-before=main"])
        .arg("--callgrind-out-file=counts")
        .arg(program))?;
    let report = fs::read_to_string(folder.path().join("counts.1"))?;
    let total = report
        .lines()
        .find_map(|line| line.strip_prefix("summary:"))
        .context("valgrind wrote no summary")?;
    Ok(total.trim().parse()?)
}

/// The most resident memory that `command` has, in bytes, as GNU time reports it.
pub fn peak_memory(command: &Command) -> Result<u64> {
    let report = tempfile::NamedTempFile::new()?;
    run(Command::new("time")
        .args(["--format=%M", "--output"])
        .arg(report.path())
        .arg(command.get_program())
        .args(command.get_args())
        .stdout(Stdio::null()))?;
    Ok(fs::read_to_string(report)?.trim().parse::<u64>()? * 1024)
}

/// Builds the `linkage` command as `cargo install` would, and returns where it is.
pub fn release_linkage() -> Result<PathBuf> {
    let target = crate::repository().join("target/benchmark/linkage");
    run(Command::new("cargo")
        .current_dir(crate::repository())
        .args(["build", "--release", "--package=linkage-inspect"])
        .env("CARGO_TARGET_DIR", &target))?;
    Ok(target.join("release/linkage"))
}
