//! The target, and what each object format makes of a request. Nothing here writes Rust: it gives names,
//! directives and verdicts, which `expand` puts in place.

mod assembly;
mod coff;
mod cpu;
mod elf;
mod macho;
#[cfg(test)]
mod tests;
mod wasm;

pub use assembly::{plain, readable};
pub use cpu::{Cpu, HALT_UNLESS_MASKABLE, PASS_FRAME, READ_EXCEPTION};

use crate::identity::compilation;
use crate::message::Phase;

pub struct Target {
    pub format: Box<dyn Format>,
    pub cpu: Cpu,
    pub has_assembler: bool,
    pub has_weak_symbols: bool,
    /// Constructors gather the sets, and not the linker.
    pub is_portable: bool,
    /// No loader fills memory: start-up code fills only `.data` and `.bss`.
    pub runs_from_flash: bool,
    pub is_miri: bool,
    pub is_cortex_m: bool,
    /// `for_each_image` exists.
    pub visits_images: bool,
    pub has_sections: bool,
    /// Its linker and start-up code are known. Elsewhere items can only be placed.
    pub is_supported: bool,
}

impl Target {
    /// `facts` are the rows of `src/target.rs` that hold, with a space between each.
    pub fn new(facts: &str) -> Self {
        let facts = Vec::from_iter(facts.split_ascii_whitespace());
        let holds = |fact| facts.contains(&fact);
        let format: Box<dyn Format> = if holds("elf") {
            Box::new(elf::Elf::Hosted)
        } else if holds("macho") {
            Box::new(macho::MachO)
        } else if holds("coff") || holds("cygwin") {
            Box::new(coff::Coff::new(&holds))
        } else if holds("wasm") {
            Box::new(wasm::Wasm::new(&holds))
        } else if holds("avr") {
            Box::new(elf::Elf::Avr)
        } else {
            Box::new(elf::Elf::Bare {
                is_arm: holds("arm"),
            })
        };
        Self {
            format,
            cpu: Cpu::new(&holds),
            has_assembler: holds("assembler"),
            // On COFF, GNU ld resolves a weak default only for references from its own object file.
            has_weak_symbols: holds("assembler") && !holds("mingw"),
            is_portable: holds("portable"),
            runs_from_flash: holds("bare"),
            is_miri: holds("miri"),
            is_cortex_m: holds("bare") && holds("arm") && may_be_cortex_m(compilation::target()),
            visits_images: holds("std"),
            has_sections: !holds("no_sections"),
            is_supported: ["elf", "bare", "macho", "coff", "wasm"]
                .into_iter()
                .any(holds),
        }
    }

    /// The section of constructors that run before any init function, or why there is none.
    pub fn early_section(&self) -> Result<&'static str, &'static str> {
        self.format.early_section(self.is_miri)
    }

    pub fn trigger(&self, phase: Phase, priority: u16) -> Trigger {
        // Early constructors take the place of priority 0, and all of them must run first.
        let has_early = self.is_portable || !self.has_weak_symbols;
        let lowest = u16::from(has_early && phase == Phase::Init);
        self.format.trigger(phase, priority.max(lowest))
    }

    /// Whether the target has Rust `dylib`s, and we can define a symbol that stays within one.
    pub fn has_homes(&self) -> bool {
        self.has_assembler && self.is_supported && !self.runs_from_flash
    }

    pub fn has_vector_tables(&self) -> bool {
        self.has_assembler && self.is_supported && self.format.has_vector_tables()
    }

    /// Whether the set at `place` is a list that constructors fill. One that C fills too never is.
    pub fn gathers_by_constructor(&self, place: &Place) -> bool {
        self.is_portable && !matches!(place, Place::Named(_))
    }

    /// Where only one crate can mark a section's edges: two sections further out, in which any crate can
    /// put markers to find its own image's entries. `None` if there are no such, or no other images.
    pub fn outer_markers(&self, place: &Place) -> Option<[String; 2]> {
        let has_libraries = !self.is_portable && self.early_section().is_ok();
        let entries = self.format.layout(place).entries?;
        let stem = entries.strip_suffix("$b").filter(|_| has_libraries)?;
        Some(["0", "d"].map(|part| format!("{stem}${part}")))
    }

    /// Whether code in any image can ask for the bounds that a section has in that image.
    pub fn has_bounds_per_image(&self) -> bool {
        let table = Place::Routines(Phase::Init);
        let edges = self.format.layout(&table).edges;
        matches!(edges, Edges::Symbols(..)) && !self.is_portable && !self.runs_from_flash
    }
}

/// No stable `cfg` tells Arm's profiles apart, but the names of Rust's own targets do.
fn may_be_cortex_m(target: Option<&str>) -> bool {
    let cpu = target
        .filter(|name| !name.ends_with(".json"))
        .and_then(|name| name.split(['-', '.']).next());
    cpu.is_none_or(|cpu| cpu.starts_with("thumb") && cpu.ends_with('m'))
}

/// Symbols that assembly defines in and around a set's section. They compile far faster than statics do.
pub struct Markers {
    /// They take the entries' alignment as the operand `{align}`.
    pub directives: String,
    /// It stands for [`Layout::needs_empty_entry`].
    pub inside: String,
    /// They stand for [`Layout::halves`]. On bare metal a linker script sorts them around the section.
    pub around: Option<[String; 2]>,
}

/// Copies of `linkage` in one image share the tables whose sections have one name. Two git revisions may have one
/// version, so this letter must change whenever a table's records, or the use of their private parts, do.
const RECORD_LAYOUT: char = 'b';

/// What names a set's section.
pub enum Place {
    /// The text of the set's identity.
    Hashed(String),
    /// A section that C fills too.
    Named(String),
    Routines(Phase),
    /// The records of all registries that are named by a type.
    Submitted,
}

impl Place {
    pub fn name(&self) -> String {
        let table = match self {
            Self::Hashed(name) | Self::Named(name) => return name.clone(),
            Self::Routines(phase) => phase.name(),
            Self::Submitted => "type",
        };
        let (major, minor) = (
            env!("CARGO_PKG_VERSION_MAJOR"),
            env!("CARGO_PKG_VERSION_MINOR"),
        );
        format!("{table}_{major}_{minor}{RECORD_LAYOUT}")
    }
}

/// The sections and symbols of one set.
#[derive(Default)]
pub struct Layout {
    /// Where the entries go. `None` if no section is in memory.
    pub entries: Option<String>,
    pub edges: Edges,
    /// The section needs an entry of no size, to exist when the set is empty.
    pub needs_empty_entry: bool,
    /// Directives that go with each entry.
    pub entry_directives: String,
    /// Directives that go with the edges.
    pub directives: String,
    /// The sections on either side of the read-only half, should the linker split the set.
    pub halves: Option<[String; 2]>,
    /// Where the linker may pad the section, each entry also adds a byte to a tally, which gives the true
    /// count. These are the sections of the tally's first marker, its bytes, and its last marker.
    pub tally: Option<[String; 3]>,
}

/// How a program finds the two ends of a section.
#[derive(Default, Debug, PartialEq)]
pub enum Edges {
    /// The linker defines these symbols.
    Symbols(String, String),
    /// We put a marker of one entry in each of these sections, which the linker sorts around the set's.
    Markers(String, String),
    #[default]
    None,
}

/// How the loader comes to run the init or fini functions of one priority.
#[derive(Debug, PartialEq)]
pub enum Trigger {
    /// It calls a pointer in this section.
    Pointer(String),
    /// A constructor in the section `register` calls `atexit`. A TLS callback in `per_thread` prepares for an
    /// exit that skips such handlers.
    AtExit {
        register: &'static str,
        per_thread: Option<&'static str>,
    },
    /// A constructor in this section calls `atexit`, if the module is a WASI command.
    AtExitOfCommand(&'static str),
    /// A constructor in this section calls `__cxa_atexit` with the image's handle.
    AtUnload(&'static str),
    /// The program calls `run_init` or `run_fini`.
    None,
}

#[derive(Debug, PartialEq)]
pub enum Decoration {
    None,
    /// The name is followed by `@` and the number of bytes that the arguments take.
    ArgumentBytes,
    /// One that we cannot spell.
    Other,
}

pub enum Anchor {
    Static,
    /// Its name must be an identifier.
    Function,
}

/// Where text notes go.
pub enum Notes {
    Loaded(&'static str),
    /// The section stays in the file and takes no memory.
    Unloaded(&'static str),
    None,
}

/// How a loaded image's headers lead to the presence record of a set.
pub enum Announcement {
    /// Directives that write a note which leads to the operand `{presence}`.
    Note(String),
    /// A pointer in this section.
    Pointer(&'static str),
    None,
}

/// What the toolchain does with a section.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It interprets the contents.
    Reserved,
    Code,
    ReadOnly,
    Data,
    /// The file holds none of its bytes, and it starts as zeros.
    Zeros,
    /// Nothing gives it its initial values.
    Uninitialised,
    Custom,
    /// A name of the user's own, which start-up code need not know. It may be a bank of RAM that nothing fills.
    CustomUnfilled,
    /// A name of the user's own, in a segment that cannot be executed.
    CustomData,
    /// A name of the user's own, in a segment that cannot be written.
    CustomInText,
}

/// An object format. The defaults are ELF's.
pub trait Format {
    fn layout(&self, place: &Place) -> Layout;

    /// The markers of the set at `place`, whose symbols hold `id`. `has_records` unless it is a plain set.
    fn markers(&self, _place: &Place, _id: &str, _has_records: bool) -> Option<Markers> {
        None
    }

    /// Why a set cannot cover the section `name`, if it cannot.
    fn refuses_named_set(&self, _name: &str) -> Option<&'static str> {
        None
    }

    /// `id` is unique in the program.
    fn announcement(&self, id: &str) -> Announcement;

    fn notes(&self) -> Notes;

    /// As [`Target::early_section`]. Miri runs only the plainest section of each format.
    fn early_section(&self, is_miri: bool) -> Result<&'static str, &'static str>;

    fn trigger(&self, phase: Phase, priority: u16) -> Trigger;

    /// Whether the linker sorts the early constructors before the others.
    fn orders_constructors(&self) -> bool {
        true
    }

    /// What the toolchain does with the section `name`, or why the format cannot have it.
    fn role(&self, name: &str) -> Result<Role, &'static str>;

    /// What to write in `link_section` for the item `id` to lie in the section `name`.
    fn input_section(&self, name: &str, _id: &str) -> String {
        name.to_owned()
    }

    /// The same for a function.
    fn function_section(&self, name: &str, id: &str) -> String {
        self.input_section(name, id)
    }

    /// The same for a naked function, to whose section rustc adds the flags of code.
    fn naked_section(&self, name: &str, id: &str) -> String {
        self.input_section(name, id)
    }

    /// A section that holds only the function `id`.
    fn own_code_section(&self, id: &str) -> String {
        format!(".text.linkage_{id}")
    }

    /// Where sections are scarce, the one that all jumps to functions of alignment `align` share.
    fn aligned_jumps(&self, _align: u32) -> Option<String> {
        None
    }

    /// Directives that fail if this object file has no room for one more section of ours.
    fn count_section(&self) -> String {
        String::new()
    }

    /// A section that the linker keeps, for a pointer to an item that `#[used]` alone would not save.
    fn keep_section(&self) -> Option<&'static str> {
        None
    }

    /// Where a linker could fold two equal statics: a section that it leaves alone, and directives that must
    /// go with each static there.
    fn unfolded_section(&self) -> Option<(&'static str, String)> {
        None
    }

    /// How C spells the symbol of a function of this ABI.
    fn decoration(&self, _abi: &str) -> Decoration {
        Decoration::None
    }

    /// What to export, where only that makes the linker load an object file from a library.
    fn anchor(&self) -> Option<Anchor> {
        None
    }

    /// Whether rustc lets other crates link to a static of the crate that ends the build.
    fn programs_export_statics(&self) -> bool {
        !matches!(self.anchor(), Some(Anchor::Function))
    }

    /// The largest alignment that the loader honours.
    fn largest_alignment(&self) -> u32 {
        u32::MAX
    }

    fn has_vector_tables(&self) -> bool {
        false
    }

    /// Whether the linker moves all symbols at a weak default's address to its override.
    fn moves_neighbours_of_weak(&self) -> bool {
        false
    }

    /// What to write in `link_name` for exactly the C function `name`.
    fn link_name(&self, name: &str) -> String {
        name.to_owned()
    }

    /// The C name `name`, as assembly spells it.
    fn symbol(&self, name: &str) -> String {
        format!("\"{name}\"")
    }

    /// A symbol that does not leave the assembler.
    fn local(&self, name: &str) -> String {
        format!(".Llinkage_{name}")
    }

    fn hidden(&self, name: &str) -> String {
        format!(".hidden {}\n", self.symbol(name))
    }

    fn protected(&self, name: &str) -> String {
        format!(".protected {}\n", self.symbol(name))
    }

    /// Makes `name` a weak alias of `value`.
    fn weak_alias(&self, name: &str, value: &str) -> String {
        let symbol = self.symbol(name);
        format!(".weak {symbol}\n.set {symbol}, {value}\n")
    }

    /// Starts the global function `name` here.
    fn function_label(&self, name: &str) -> String {
        let symbol = self.symbol(name);
        format!(".globl {symbol}\n{symbol}:\n")
    }

    /// Whether `.subsection` can move code behind the rest of its section.
    fn has_subsections(&self) -> bool {
        false
    }

    /// Defines `name` as a hidden symbol of no size, which has an address.
    fn home(&self, name: &str) -> String {
        self.claim(name)
    }

    /// Says that `name`, which is defined elsewhere, must be in this image.
    fn hidden_reference(&self, _name: &str) -> String {
        String::new()
    }

    /// As [`Self::claim`], for a name that only a crate of the same identity could also claim.
    fn claim_against_twin(&self, name: &str) -> String {
        self.claim(name)
    }

    /// Defines `name` as a symbol of no size, so that a second definition fails the link.
    fn claim(&self, name: &str) -> String {
        // A section that is not loaded is never collected, and mold reports duplicates only in live ones.
        let (symbol, hidden) = (self.symbol(name), self.hidden(name));
        format!(
            ".pushsection .linkage.claims,\"\",%progbits\n.globl {symbol}\n{hidden}{symbol}:\n.popsection\n"
        )
    }
}

/// Whether `name` is one of `families`, or a part of one. A final `*` matches any ending.
fn is_in(name: &str, separator: char, families: &[&str]) -> bool {
    let is_member = |family: &&str| match family.strip_suffix("*") {
        Some(prefix) => name.starts_with(prefix),
        None => name
            .strip_prefix(family)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(separator)),
    };
    families.iter().any(is_member)
}
