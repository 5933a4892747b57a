//! A command registry: lookup by name, help in a fixed order, and a counter for each command.
//!
//! `cargo run --example commands -- help "add 2 3" "upper hello" "add 4 5" stats`

mod arithmetic;
mod shell;
mod text;

use std::process::ExitCode;

fn main() -> ExitCode {
    let mut shell = shell::Shell::new();
    for line in std::env::args().skip(1) {
        if let Err(message) = shell.run(&line) {
            eprintln!("{message}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
