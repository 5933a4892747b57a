//! The `linkage` command.

mod commands;
mod output;
mod views;

use std::process::ExitCode;

use clap::Parser;

use commands::Arguments;
use output::{Output, outcome};

fn main() -> ExitCode {
    if let Some(code) = linkage_inspect::check::run_as_rustc_wrapper() {
        return code;
    }
    let arguments = match commands::with_response_files(std::env::args_os().collect()) {
        Ok(words) => Arguments::parse_from(words),
        Err(failure) => return outcome::exit_code(Err(failure)),
    };
    let mut output = Output::stdout();
    let outcome = arguments.command.run(&mut output);
    let flushed = output.finish();
    outcome::exit_code(outcome.and_then(|status| Ok(flushed.map(|()| status)?)))
}
