//! The subcommands, one to a module.

mod check;
mod completions;
mod debugger;
mod dump;
mod layout;
mod list;
mod stub;

use clap::Subcommand;

use crate::outcome::Outcome;
use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    List(list::List),
    Dump(dump::Dump),
    Layout(layout::Draw),
    Check(check::Check),
    Debugger(debugger::Script),
    Stub(Box<stub::Stub>),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Outcome {
        match self {
            Self::List(command) => command.run(output),
            Self::Dump(command) => command.run(output),
            Self::Layout(command) => command.run(output),
            Self::Check(command) => command.run(output),
            Self::Debugger(command) => command.run(output),
            Self::Stub(command) => command.run(output),
            Self::Completions(command) => command.run(output),
        }
    }
}
