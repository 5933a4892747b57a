//! Commands on numbers.

use crate::shell::{COMMANDS, Command, Shell, TOPICS};

const TOPIC: &str = "Arithmetic";
linkage::submit!(TOPICS, TOPIC);

#[linkage::entry(COMMANDS, key = "add")]
static ADD: Command = Command {
    topic: TOPIC,
    help: "adds numbers",
    run: add,
};

fn add(_: &Shell, numbers: &str) -> Result<(), String> {
    let parse = |word: &str| {
        word.parse::<f64>()
            .map_err(|_| format!("`{word}` is not a number"))
    };
    let sum: f64 = numbers
        .split_whitespace()
        .map(parse)
        .sum::<Result<_, _>>()?;
    println!("{sum}");
    Ok(())
}
