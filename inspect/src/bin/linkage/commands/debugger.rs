//! `linkage debugger`.

use std::io::Write;

use clap::{Args, ValueEnum};
use linkage_inspect::debugger::Debugger;

use crate::output::Output;
use crate::output::outcome::{Outcome, Status};

/// Print a script that makes a debugger show the summaries of described types
///
/// One script serves every program: it reads the summaries from the files that the debugger has
/// loaded, and runs no code in the program.
#[derive(Args)]
#[command(after_help = "\
Examples:
  linkage debugger gdb > linkage_gdb.py
  gdb -x linkage_gdb.py target/debug/app

  linkage debugger lldb > linkage_lldb.py
  lldb -o 'command script import linkage_lldb.py' target/debug/app")]
pub struct Script {
    /// The debugger
    debugger: Name,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    Gdb,
    Lldb,
}

impl Script {
    pub fn run(self, output: &mut Output) -> Outcome {
        let debugger = match self.debugger {
            Name::Gdb => Debugger::Gdb,
            Name::Lldb => Debugger::Lldb,
        };
        output.write_all(debugger.script().as_bytes())?;
        Ok(Status::Clean)
    }
}
