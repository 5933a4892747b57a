//! Commands on text.

use crate::shell::{COMMANDS, Command, TOPICS};

const TOPIC: &str = "Text";
linkage::submit!(TOPICS, TOPIC, order = -1);

#[linkage::entry(COMMANDS, key = "upper")]
static UPPER: Command = Command {
    topic: TOPIC,
    help: "prints its argument in capitals",
    run: |_, text| {
        println!("{}", text.to_uppercase());
        Ok(())
    },
};

#[linkage::entry(COMMANDS, key = "count")]
static COUNT: Command = Command {
    topic: TOPIC,
    help: "counts words",
    run: |_, text| {
        println!("{}", text.split_whitespace().count());
        Ok(())
    },
};
