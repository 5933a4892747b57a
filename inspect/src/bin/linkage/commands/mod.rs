//! The subcommands, one to a module.

mod completions;
mod debugger;

use clap::Subcommand;

use crate::outcome::Outcome;
use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    Debugger(debugger::Script),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Outcome {
        match self {
            Self::Debugger(command) => command.run(output),
            Self::Completions(command) => command.run(output),
        }
    }
}
