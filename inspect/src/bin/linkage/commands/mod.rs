//! The command line, and a module for each subcommand.

mod check;
mod completions;
mod debugger;
mod dump;
mod input;
mod layout;
mod list;
mod stub;

use clap::{Parser, Subcommand};

pub use stub::with_response_files;

use crate::output::Output;
use crate::output::outcome::Outcome;

/// Reads what a program registered with linkage, without running it.
#[derive(Parser)]
#[command(name = "linkage", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

const EXAMPLES: &str = "\
Examples:
  linkage list target/debug/app
  linkage dump --bin app TESTS --json
  linkage layout firmware.elf shell::COMMANDS
  linkage check -- --workspace --all-targets
  linkage stub libdemo.so --output-ifs=libdemo.ifs

Exit status: 0 for success, 1 for findings, 2 for an error.";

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
