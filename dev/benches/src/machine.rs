//! What the figures were measured on.

use std::process::Command;
use std::{env, fs, thread};

use anyhow::Result;

use crate::measure;

/// The processor, the system and the compiler, as one sentence.
pub fn describe() -> Result<String> {
    let cpu_info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let processor = cpu_info
        .lines()
        .find_map(|line| Some(line.strip_prefix("model name")?.split_once(": ")?.1))
        .unwrap_or("an unknown processor");
    let rustc = measure::run(Command::new("rustc").arg("--version"))?.stdout;
    Ok(format!(
        "Measured on {} cores of {processor}, {} {}, with {}.",
        thread::available_parallelism()?,
        env::consts::ARCH,
        env::consts::OS,
        rustc.trim(),
    ))
}
