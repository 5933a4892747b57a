//! The registry. It names none of the modules that add to it.

pub struct Command {
    pub topic: &'static str,
    pub help: &'static str,
    pub run: fn(&Shell, &str) -> Result<(), String>,
}

#[linkage::set]
pub static COMMANDS: linkage::Map<&'static str, Command>;

/// The headings of `help`.
#[linkage::set]
pub static TOPICS: linkage::OrderedSet<&str>;

pub struct Shell {
    /// How often each command ran. `index_of` is a dense id, so a plain vector will do.
    runs: Vec<u32>,
}

impl Shell {
    pub fn new() -> Self {
        Self {
            runs: vec![0; COMMANDS.len()],
        }
    }

    pub fn run(&mut self, line: &str) -> Result<(), String> {
        let (name, arguments) = line.split_once(' ').unwrap_or((line, ""));
        let command = COMMANDS
            .get(name)
            .ok_or_else(|| format!("unknown command `{name}`; try `help`"))?;
        let id = COMMANDS.index_of(command).expect("it came from this map");
        self.runs[id] += 1;
        (command.run)(self, arguments)
    }
}

const TOPIC: &str = "The shell";
linkage::submit!(TOPICS, TOPIC, order = 100);

#[linkage::entry(COMMANDS, key = "help")]
static HELP: Command = Command {
    topic: TOPIC,
    help: "lists the commands",
    run: |_, _| {
        for &topic in &TOPICS {
            println!("{topic}");
            for (name, command) in &COMMANDS {
                if command.topic == topic {
                    println!("  {name:8} {}", command.help);
                }
            }
        }
        Ok(())
    },
};

#[linkage::entry(COMMANDS, key = "stats")]
static STATS: Command = Command {
    topic: TOPIC,
    help: "shows how often each command ran",
    run: |shell, _| {
        for (name, runs) in COMMANDS.keys().zip(&shell.runs) {
            println!("{name:8} {runs}");
        }
        Ok(())
    },
};
