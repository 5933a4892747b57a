//! The `linkage` command.

mod commands;
mod input;
mod outcome;
mod output;
mod views;

use std::process::ExitCode;

use clap::Parser;

use commands::Command;
use output::Output;

/// Reads what a program registered with linkage, without running it.
#[derive(Parser)]
#[command(name = "linkage", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  linkage list target/debug/app
  linkage dump target/debug/app TESTS --json
  linkage layout firmware.elf shell::COMMANDS
  linkage stub libdemo.so --output-ifs=libdemo.ifs

Exit status: 0 for success, 1 for findings, 2 for an error.";

fn main() -> ExitCode {
    if let Some(code) = linkage_inspect::check::run_as_rustc_wrapper() {
        return code;
    }
    let arguments = Arguments::parse();
    let mut output = Output::stdout();
    let outcome = arguments.command.run(&mut output);
    let flushed = output.finish();
    outcome::exit_code(outcome.and_then(|status| Ok(flushed.map(|()| status)?)))
}
