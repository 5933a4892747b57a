//! The subcommands, one to a module.

mod completions;

use clap::Subcommand;

use crate::outcome::Outcome;
use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Outcome {
        match self {
            Self::Completions(command) => command.run(output),
        }
    }
}
