//! A plugin that exports nothing at all.

use api::{COMMANDS, Command};

#[linkage::entry(COMMANDS, key = "count")]
static COUNT: Command = Command {
    help: "counts letters",
    run: |word| println!("{word} has {} letters", word.chars().count()),
};
