//! The ways to write a registry of commands, and the source of each.

use std::fmt::{self, Display};

use crate::package::{linkage_dependency, peer_dependency};
use crate::source::{ITEMS_PER_MODULE, Source, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Contender {
    ByHand,
    /// The same with the entries spread over this many sections.
    Sections(u32),
    Set(Spelling),
    Linkme,
    /// With the entries spread over this many types.
    Inventory(u32),
    /// The same with our `collect!`.
    Collect(u32),
    LinkSection,
    OrderedSet(Spelling),
    Map(Spelling),
    ScatteredMap,
    /// A `LazyLock<HashMap>` that is filled from the hand-written section.
    HashMap,
}

/// How an entry is added to one of our sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spelling {
    Entry,
    Submit,
}

use Contender::*;

pub const MANY_TYPES: u32 = 200;

/// A function `name`, which gives the commands in the section of that name.
fn section_by_hand(name: &str) -> String {
    format!(
        "fn {name}() -> &'static [Command] {{
            #[used] #[unsafe(link_section = \"{name}\")] static EVEN_IF_EMPTY: [Command; 0] = [];
            unsafe extern \"Rust\" {{
                static __start_{name}: [Command; 0];
                static __stop_{name}: [Command; 0];
            }}
            let (start, stop) = ((&raw const __start_{name}).cast::<Command>(), &raw const __stop_{name});
            unsafe {{ std::slice::from_raw_parts(start, (stop.addr() - start.addr()) / size_of::<Command>()) }}
        }}"
    )
}

const LAZY_HASH_MAP: &str = "
static COMMANDS: std::sync::LazyLock<std::collections::HashMap<&str, &Command>> =
    std::sync::LazyLock::new(|| commands().iter().map(|command| (command.name, command)).collect());
";

impl Contender {
    pub const ALL: [Self; 13] = [
        ByHand,
        Set(Spelling::Entry),
        Linkme,
        Inventory(1),
        Collect(1),
        Sections(MANY_TYPES),
        Inventory(MANY_TYPES),
        Collect(MANY_TYPES),
        LinkSection,
        OrderedSet(Spelling::Entry),
        Map(Spelling::Entry),
        ScatteredMap,
        HashMap,
    ];

    pub fn is_map(self) -> bool {
        matches!(self, Map(_) | ScatteredMap | HashMap)
    }

    /// Whether its first use builds something.
    pub fn is_lazy(self) -> bool {
        matches!(self, Collect(_) | OrderedSet(_) | Map(_) | HashMap)
    }

    /// Its line under `[dependencies]`.
    pub fn dependency(self) -> String {
        match self {
            ByHand | Sections(_) | HashMap => String::new(),
            Set(_) | Collect(_) | OrderedSet(_) | Map(_) => linkage_dependency(),
            Linkme => peer_dependency("linkme"),
            Inventory(_) => peer_dependency("inventory"),
            LinkSection => peer_dependency("link-section"),
            ScatteredMap => peer_dependency("scattered-collect"),
        }
    }

    /// A program that hands a registry of `entries` commands to the probe.
    pub fn probed_program(self, entries: u32) -> Source {
        let look_up = match self.is_map() {
            true => {
                "Some(|names| names.iter().map(|name| COMMANDS.get(name.as_str()).unwrap().id).sum())"
            }
            false => "None",
        };
        self.registry(entries, ITEMS_PER_MODULE).with(&format!(
            "fn main() {{ probe::main(&probe::Registry {{ entries: {entries}, walk, look_up: {look_up} }}) }}\n"
        ))
    }

    /// A program that needs no other crate, and only checks the sum of the ids of its `entries` commands.
    pub fn plain_program(self, entries: u32, per_module: u32) -> Source {
        let sum_of_ids: u64 = (1..=u64::from(entries)).sum();
        self.registry(entries, per_module).with(&format!(
            "fn main() {{ assert_eq!(walk(), {sum_of_ids}) }}\n"
        ))
    }

    /// The commands, and a function `walk` that sums their ids.
    pub fn registry(self, entries: u32, per_module: u32) -> Source {
        let imports = match self {
            ByHand | Sections(_) | HashMap | Inventory(_) | Collect(_) => "Command, run",
            _ => "COMMANDS, Command, run",
        };
        let module = |ids| {
            format!(
                "use crate::{{{imports}}};\n{}",
                lines(ids, |id| self.entry(id))
            )
        };
        Source::in_modules(entries, per_module, module).with(&format!(
            "pub struct Command {{ pub name: &'static str, pub run: fn(u64) -> u64, pub id: u64 }}\n\
             fn run(argument: u64) -> u64 {{ argument + 1 }}\n\
             fn walk() -> u64 {{ {} }}\n\
             {}\n",
            self.walk(),
            self.declaration(),
        ))
    }

    fn declaration(self) -> String {
        let (attribute, ty) = match self {
            ByHand => return section_by_hand("commands"),
            Sections(count) => {
                return lines(0..count, |kind| section_by_hand(&format!("commands{kind}")));
            }
            HashMap => return section_by_hand("commands") + LAZY_HASH_MAP,
            Inventory(1) | Collect(1) => return format!("{}::collect!(Command);", self.library()),
            Inventory(types) | Collect(types) => {
                let library = self.library();
                let collect = |kind| format!("{library}::collect!(Kind<{kind}>);");
                return "pub struct Kind<const N: u32>(pub Command);\n".to_owned()
                    + &lines(0..types, collect);
            }
            Set(_) => ("linkage::set", "linkage::Set<Command>"),
            OrderedSet(_) => ("linkage::set", "linkage::OrderedSet<Command>"),
            Map(_) => ("linkage::set", "linkage::Map<&'static str, Command>"),
            Linkme => ("linkme::distributed_slice", "[Command]"),
            LinkSection => (
                "link_section::section(typed)",
                "link_section::TypedSection<Command>",
            ),
            ScatteredMap => (
                "scattered_collect::gather",
                "scattered_collect::map::ScatteredMap<&'static str, Command>",
            ),
        };
        format!("#[{attribute}] static COMMANDS: {ty};")
    }

    /// The crate whose `collect!` and `submit!` it uses.
    fn library(self) -> &'static str {
        match self {
            Inventory(_) => "inventory",
            _ => "linkage",
        }
    }

    /// The sum of the ids of all commands.
    fn walk(self) -> String {
        if let Sections(count) = self {
            let add = |kind| {
                format!("sum += commands{kind}().iter().map(|command| command.id).sum::<u64>();")
            };
            return format!("let mut sum = 0;\n{}sum", lines(0..count, add));
        }
        let (Inventory(types @ 2..) | Collect(types @ 2..)) = self else {
            return format!("{}.map(|command| command.id).sum()", self.commands());
        };
        let library = self.library();
        format!(
            "fn of<const N: u32>() -> u64 where Kind<N>: {library}::Collect {{ \
                 {library}::iter::<Kind<N>>().map(|kind| kind.0.id).sum() }}\n\
             let mut sum = 0;\n{}sum",
            lines(0..types, |kind| format!("sum += of::<{kind}>();"))
        )
    }

    /// An iterator over every `&Command`, where they have one type.
    fn commands(self) -> &'static str {
        match self {
            ByHand | Sections(_) => "commands().iter()",
            Inventory(_) => "inventory::iter::<Command>.into_iter()",
            Collect(_) => "linkage::iter::<Command>.into_iter()",
            Set(_) | OrderedSet(_) | Linkme | LinkSection => "COMMANDS.iter()",
            Map(_) | ScatteredMap | HashMap => "COMMANDS.values()",
        }
    }

    pub fn entry(self, id: u32) -> String {
        let name = format!("\"command{id:05}\"");
        let value = format!("Command {{ name: {name}, run, id: {} }}", id + 1);
        let named =
            |attribute: &str| format!("#[{attribute}] static COMMAND_{id}: Command = {value};");
        let ours = |spelling, parameter: &str| match spelling {
            Spelling::Entry => named(&format!("linkage::entry(COMMANDS{parameter})")),
            Spelling::Submit => format!("linkage::submit!(COMMANDS, {value}{parameter});"),
        };
        match self {
            ByHand | HashMap => named("used] #[unsafe(link_section = \"commands\")"),
            Sections(count) => named(&format!(
                "used] #[unsafe(link_section = \"commands{}\")",
                id % count
            )),
            Set(spelling) => ours(spelling, ""),
            // Scattered and with ties, so that the sort has real work.
            OrderedSet(spelling) => ours(spelling, &format!(", order = {}", id * 7919 % 101)),
            Map(spelling) => ours(spelling, &format!(", key = {name}")),
            Linkme => named("linkme::distributed_slice(COMMANDS)"),
            Inventory(1) | Collect(1) => format!("{}::submit! {{ {value} }}", self.library()),
            Inventory(types) | Collect(types) => {
                format!(
                    "{}::submit! {{ crate::Kind::<{}>({value}) }}",
                    self.library(),
                    id % types
                )
            }
            LinkSection => named("link_section::in_section(COMMANDS)"),
            ScatteredMap => format!(
                "#[scattered_collect::scatter(COMMANDS)] \
                 static COMMAND_{id}: (&'static str, Command) = ({name}, {value});"
            ),
        }
    }
}

impl Display for Contender {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Set(spelling) => write!(formatter, "`Set`, {spelling}"),
            OrderedSet(spelling) => write!(formatter, "`OrderedSet`, {spelling}"),
            Map(spelling) => write!(formatter, "`Map`, {spelling}"),
            ByHand => formatter.write_str("by hand"),
            Sections(count) => write!(formatter, "by hand, {count} sections"),
            Linkme => formatter.write_str("linkme"),
            Inventory(1) => formatter.write_str("inventory"),
            Inventory(types) => write!(formatter, "inventory, {types} types"),
            Collect(1) => formatter.write_str("`collect!`"),
            Collect(types) => write!(formatter, "`collect!`, {types} types"),
            LinkSection => formatter.write_str("link-section"),
            ScatteredMap => formatter.write_str("scattered-collect"),
            HashMap => formatter.write_str("lazy `HashMap`"),
        }
    }
}

impl Display for Spelling {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Entry => "`#[entry]`",
            Self::Submit => "`submit!`",
        })
    }
}
