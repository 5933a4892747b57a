//! A plugin with two commands.

use api::{COMMANDS, Command};

#[linkage::entry(COMMANDS, key = "hello")]
static HELLO: Command = Command {
    help: "greets someone",
    run: |name| println!("Hello, {name}!"),
};

#[linkage::entry(COMMANDS, key = "goodbye")]
static GOODBYE: Command = Command {
    help: "sees someone off",
    run: |name| println!("Goodbye, {name}."),
};

/// For hosts that are not written in Rust. Sets need no exported symbol.
#[linkage::linkage(unsafe, name = "greeter_command_count")]
extern "C" fn command_count() -> usize {
    COMMANDS.len()
}
