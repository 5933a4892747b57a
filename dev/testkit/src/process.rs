//! Running a command to its end.

use std::fmt;
use std::process::{Command, ExitStatus};

/// What a command printed, with `\n` line endings on every system, and how it ended.
#[derive(Debug)]
pub struct Finished {
    /// How it ended.
    pub status: ExitStatus,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Finished {
    /// Panics unless `linkage` gave up with `message`: status 2, and nothing on standard output.
    #[track_caller]
    pub fn assert_tool_error(&self, message: &str) {
        assert_eq!((self.status.code(), &*self.stdout), (Some(2), ""), "{self}");
        assert!(self.stderr.contains(message), "{self}");
    }
}

impl fmt::Display for Finished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            status,
            stdout,
            stderr,
        } = self;
        write!(f, "{status}\n--- stdout\n{stdout}\n--- stderr\n{stderr}")
    }
}

/// Runs a [`Command`] and captures what it prints.
pub trait Run {
    /// Runs it, however it ends.
    fn finish(&mut self) -> Finished;
    /// Runs it, and panics unless it succeeds.
    fn succeed(&mut self) -> Finished;
    /// Runs it, and panics if it succeeds.
    fn fail(&mut self) -> Finished;
}

impl Run for Command {
    #[track_caller]
    fn finish(&mut self) -> Finished {
        let output = match self.output() {
            Ok(output) => output,
            Err(error) => panic!(
                "cannot start {:?}: {error}. Is it installed?",
                self.get_program()
            ),
        };
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        Finished {
            status: output.status,
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    fn succeed(&mut self) -> Finished {
        let finished = self.finish();
        assert!(finished.status.success(), "{self:?} failed with {finished}");
        finished
    }

    #[track_caller]
    fn fail(&mut self) -> Finished {
        let finished = self.finish();
        assert!(
            !finished.status.success(),
            "{self:?} should fail, but ended with {finished}"
        );
        finished
    }
}
