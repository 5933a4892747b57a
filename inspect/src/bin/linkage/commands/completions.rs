//! `linkage completions`.

use std::io::Write;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::output::Output;
use crate::output::outcome::{Outcome, Status};

/// Print a shell's completion script
#[derive(Args)]
#[command(after_help = "\
Examples:
  linkage completions bash > ~/.local/share/bash-completion/completions/linkage
  linkage completions fish > ~/.config/fish/completions/linkage.fish")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, output: &mut Output) -> Outcome {
        // `generate` panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        let mut command = super::Arguments::command();
        clap_complete::generate(self.shell, &mut command, "linkage", &mut script);
        output.write_all(&script)?;
        Ok(Status::Clean)
    }
}
