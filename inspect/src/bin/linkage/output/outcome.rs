//! How a command ends.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use linkage_inspect::text::Escaped;

/// What every command returns.
pub type Outcome = Result<Status, Failure>;

/// The result of a command that did its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Clean = 0,
    Findings = 1,
}

/// Why a command could not do its work. Any error converts to it with `?`.
#[derive(Debug)]
pub struct Failure(String);

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

/// Says which file or process an error is about.
pub trait About<T> {
    fn about(self, subject: impl Display) -> Result<T, Failure>;
}

impl<T, E: Display> About<T> for Result<T, E> {
    fn about(self, subject: impl Display) -> Result<T, Failure> {
        self.map_err(|error| Failure(format!("{subject}: {error}")))
    }
}

/// Writes `label: message` to standard error. Later lines are indented, so quoted text cannot pose as a message.
pub fn remark(label: &str, message: impl Display) {
    let message = message.to_string();
    let lines: Vec<_> = message
        .lines()
        .map(|line| Escaped(line).to_string())
        .collect();
    // There is nowhere left to report that standard error is closed.
    let _ = writeln!(io::stderr(), "{label}: {}", lines.join("\n  "));
}

/// Reports a failure, and gives the process's exit status.
pub fn exit_code(outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(status) => ExitCode::from(status as u8),
        Err(Failure(message)) => {
            remark("error", message);
            ExitCode::from(2)
        }
    }
}
