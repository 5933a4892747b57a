//! Ordered sets and maps.

use core::sync::atomic::AtomicU32;

use linkage::{Describe, Map, OrderedSet};

use crate::json::json_object;

#[derive(Describe)]
pub struct Stage {
    pub name: &'static str,
}
json_object!(Stage { name });

#[derive(Describe)]
pub struct Command {
    pub help: &'static str,
    pub calls: AtomicU32,
    #[describe(skip)]
    pub run: fn() -> u32,
}
json_object!(Command { help, calls });

impl Command {
    pub const fn new(help: &'static str, run: fn() -> u32) -> Self {
        let calls = AtomicU32::new(0);
        Self { help, calls, run }
    }
}

#[linkage::set]
pub static STAGES: OrderedSet<Stage>;

#[linkage::set]
pub static NO_STAGES: OrderedSet<Stage>;

#[linkage::set]
pub static COMMANDS: Map<&'static str, Command>;

#[linkage::set]
pub static NO_COMMANDS: Map<&'static str, Command>;

#[linkage::set]
pub static ERRORS: Map<i32, &'static str>;

#[linkage::entry(STAGES)]
static FRAMEWORK_DEFAULT: Stage = Stage {
    name: "framework default",
};

#[linkage::entry(STAGES, order = i32::MIN)]
static RESET: Stage = Stage { name: "reset" };

#[linkage::entry(COMMANDS, key = "help")]
static HELP: Command = Command::new("lists the commands", || 1);

linkage::submit!(ERRORS, "success", key = 0);

#[derive(Describe)]
pub struct Flag {
    pub name: &'static str,
}
json_object!(Flag { name });
linkage::collect!(Flag);

#[derive(Describe)]
pub struct Route {
    pub status: u16,
}
json_object!(Route { status });
linkage::collect!(Route, key = &'static str);

pub struct Token;
linkage::collect!(Token);

linkage::submit!(Flag { name: "help" });
linkage::submit!(Token);
