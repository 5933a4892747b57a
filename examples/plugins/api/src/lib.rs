//! What the host and its plugins agree on.

/// A command that the host can run.
#[derive(linkage::Describe)]
#[describe(summary = "{help}")]
pub struct Command {
    pub help: &'static str,
    pub run: fn(argument: &str),
}

/// Each image has its own copy of this map, with its own entries.
#[linkage::set]
pub static COMMANDS: linkage::Map<&'static str, Command>;
