//! ELF, with a loader or on bare metal.
//!
//! A stock linker script for firmware knows nothing of a set's section. The linker puts it next to sections
//! with the same flags, so a read-only one lands in flash and needs no start-up code. `src/storage/flash.rs` says
//! how a script can place it.

use super::{
    Announcement, Edges, Format, Layout, Markers, Notes, Place, Role, Trigger, is_in, plain,
};
use crate::message::Phase;

/// The flags of our pieces of sections on bare metal. `unique` lets them differ from those of rustc's pieces.
const IN_FLASH: &str = "\"a\",%progbits,unique,1";

#[derive(PartialEq)]
pub enum Elf {
    Hosted,
    Bare { is_arm: bool },
    Avr,
}

impl Elf {
    fn is_hosted(&self) -> bool {
        *self == Self::Hosted
    }

    /// Directives that put a hidden `symbol` of no size in `section`, after `before`.
    fn mark(&self, section: &str, flags: &str, before: &str, symbol: &str) -> String {
        let (label, hidden) = (self.symbol(symbol), self.hidden(symbol));
        format!(
            ".pushsection {section},{flags}\n{before}.globl {label}\n{hidden}{label}:\n.popsection\n"
        )
    }

    /// Directives that keep `contents`, in a piece of `section` that an object file has once.
    fn keep_piece(&self, section: &str, flags: &str, contents: &str) -> String {
        let label = self.local(&format!("piece_{}", plain(section)));
        format!(
            ".ifndef {label}\n.pushsection {section},{flags}\n{label}:\n{contents}.popsection\n.endif\n\
             .reloc ., BFD_RELOC_NONE, {label}\n"
        )
    }

    /// Directives that make lld put our sections just after `.rodata`.
    ///
    /// It puts a section that the script does not name after the last one with the same flags. That may be a `.data`
    /// that holds only constants, or cortex-m-rt's empty `.gnu.sgstubs`: outside what a bootloader checks, and on
    /// Armv8-M among the veneers that the non-secure side may call. An empty piece gives each its true flags.
    fn steer_orphans(&self) -> String {
        let Self::Bare { is_arm } = *self else {
            return String::new();
        };
        let piece =
            |section, flags| self.keep_piece(section, &format!("\"{flags}\",%progbits"), "");
        let veneers = is_arm.then(|| piece(".gnu.sgstubs.linkage", "ax"));
        piece(".rodata.linkage", "a") + &piece(".data.linkage", "aw") + &veneers.unwrap_or_default()
    }

    /// Directives that keep `inside`, and that fail the link if a script takes our sections without the line of the
    /// manual. That line sorts them, and defines the symbol which only an orphan section would otherwise get.
    fn require_sorting(&self, inside: &str) -> String {
        const SECTION: &str = "linkage_sections_are_sorted";
        self.keep_piece(SECTION, IN_FLASH, &format!(".long __start_{SECTION} - .\n"))
            + &format!(".reloc ., BFD_RELOC_NONE, {}\n", self.symbol(inside))
    }
}

/// The sections that a loader, a linker, a runtime or we interpret.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    ".init_array*", ".fini_array*", ".preinit_array*", ".ctors", ".dtors", ".init", ".fini", ".jcr", ".tdata",
    ".tbss", ".tcommon", ".got", ".got1", ".got2", ".plt", ".iplt", ".igot", ".toc", ".toc1", ".tocbss", ".opd",
    ".glink", ".sfpr", ".branch_lt", ".fixup", ".stub", ".glue_7", ".glue_7t", ".vfp11_veneer", ".v4_bx", ".dynamic",
    ".dynsym", ".dynstr", ".dynbss", ".dynlbss", ".dynsbss", ".scommon", "COMMON", "LARGE_COMMON", ".interp", ".hash",
    ".gnu*", ".rel", ".rela", ".relr", ".eh_frame*", ".sframe", ".gcc_except_table", ".exception_ranges*", ".ARM",
    ".PPC", ".MIPS", ".riscv", ".symtab", ".strtab", ".shstrtab", ".debug*", ".zdebug*", ".line", ".stab*", ".ctf",
    ".comment", ".note*", ".rustc", ".llvm*", "__llvm*", "__libc_*", ".vector_table", ".vectors", ".isr_vector",
    ".trap", ".stack", ".heap", "linkage_*", ".linkage",
];

/// The sections whose names sort on either side of that of the set `name`.
fn neighbours(name: &str) -> [String; 2] {
    ["begin", "end"].map(|end| format!("linkage_{name}_{end}"))
}

impl Format for Elf {
    fn layout(&self, place: &Place) -> Layout {
        // Linkers define `__start_` and `__stop_` symbols for a name that is a C identifier.
        let (name, mut directives) = (place.name(), String::new());
        let section = match place {
            Place::Named(_) => name.clone(),
            _ => format!("linkage_{name}_data"),
        };
        let (start, stop) = (format!("__start_{section}"), format!("__stop_{section}"));
        for symbol in [&start, &stop].into_iter().filter(|_| self.is_hosted()) {
            // These directives outlive the section, in a program that has no init functions.
            if let Place::Routines(_) = place {
                directives += &format!(".weak {}\n", self.symbol(symbol));
            }
            // Otherwise one shared library could bind to another's bounds.
            directives += &self.hidden(symbol);
        }
        // mold 1.10 sorts sections by name, so these lie on either side; see `src/storage/split.rs`.
        let halves = match place {
            Place::Hashed(_) => Some(neighbours(&name)),
            Place::Named(_) => {
                let mut before = name.clone();
                let last = before.pop().map(|last| char::from(last as u8 - 1));
                before.extend(last);
                // AddressSanitizer pads statics, unless the section is a C identifier or contains `__llvm`.
                Some([format!("{before}~__llvm"), format!("{name}$__llvm")])
            }
            // Records are all writable, so their section is never split.
            Place::Routines(_) | Place::Submitted => None,
        };
        Layout {
            entries: Some(section),
            edges: Edges::Symbols(start, stop),
            needs_empty_entry: true,
            directives,
            halves: halves.filter(|_| self.is_hosted()),
            ..Layout::default()
        }
    }

    fn markers(&self, place: &Place, id: &str, has_records: bool) -> Option<Markers> {
        const ALIGN: &str = ".balign {align}\n";
        let (layout, name) = (self.layout(place), place.name());
        let (section, Edges::Symbols(start, stop)) = (layout.entries?, layout.edges) else {
            return None;
        };
        // `linkage check` knows a marker by the end of its name.
        let [inside, before, after] = ["inside", "before", "after"]
            .map(|part| format!("linkage.{id}.{part}.__LINKAGE_MARKER"));
        let (flags, halves) = match place {
            _ if self.is_hosted() && has_records => ("\"aw\",%progbits", None),
            _ if self.is_hosted() => ("\"a\",%progbits", layout.halves),
            Place::Named(_) => (IN_FLASH, None),
            _ => (IN_FLASH, Some(neighbours(&name))),
        };
        let before_inside = self.steer_orphans() + ALIGN;
        let mut directives = self.mark(&section, flags, &before_inside, &inside);
        if let Some([first, last]) = &halves {
            let mut checks = String::new();
            if !self.is_hosted() {
                directives += &format!(".weak {start}\n.weak {stop}\n");
                checks = self.require_sorting(&inside);
            }
            directives += &self.mark(&format!("\"{first}\""), flags, ALIGN, &before);
            directives += &self.mark(&format!("\"{last}\""), flags, &checks, &after);
        }
        Some(Markers {
            directives,
            inside,
            around: halves.map(|_| [before, after]),
        })
    }

    /// Stripping leaves the program headers alone. The offset is relative, so the note needs no
    /// relocation and stays read-only. It is to a local name, as a `dylib` may export the record's own.
    ///
    /// Firmware is one image, and a note could precede its vector table.
    fn announcement(&self, id: &str) -> Announcement {
        let local = self.local(&format!("presence_{id}"));
        match self.is_hosted() {
            true => Announcement::Note(format!(
                ".set {local}, {{presence}}\n.pushsection .note.linkage,\"aR\",%note\n.balign 4\n.long 8, 4, 1\n\
                 .asciz \"linkage\"\n.long {local} - .\n.popsection\n"
            )),
            false => Announcement::None,
        }
    }

    fn notes(&self) -> Notes {
        const SECTION: &str = ".linkage.notes";
        match self.is_hosted() {
            true => Notes::Loaded(SECTION),
            false => Notes::Unloaded(SECTION),
        }
    }

    fn early_section(&self, is_miri: bool) -> Result<&'static str, &'static str> {
        match self.is_hosted() {
            true if is_miri => Ok(".init_array"),
            true => Ok(".init_array.00000"),
            false => Err(
                "on this target that needs a constructor, and bare metal has no loader to run one",
            ),
        }
    }

    /// The linker sorts by the suffix. As in C, the default priority has none.
    fn trigger(&self, phase: Phase, priority: u16) -> Trigger {
        let phase = phase.name();
        match priority {
            _ if !self.is_hosted() => Trigger::None,
            u16::MAX => Trigger::Pointer(format!(".{phase}_array")),
            _ => Trigger::Pointer(format!(".{phase}_array.{priority:05}")),
        }
    }

    fn role(&self, name: &str) -> Result<Role, &'static str> {
        if name.contains(',') {
            return Err(
                "this is a Mach-O name, and the target is ELF; choose a name for each with `cfg_attr`",
            );
        }
        let is = |families: &[&str]| is_in(name, '.', families);
        Ok(match () {
            () if is(RESERVED) => Role::Reserved,
            () if is(&[".text", ".ltext"]) => Role::Code,
            () if is(&[".rodata", ".rodata1", ".srodata", ".lrodata", ".sdata2"])
                || name.contains(".rel.ro") =>
            {
                Role::ReadOnly
            }
            () if is(&[".data"]) => Role::Data,
            () if is(&[".bss"]) => Role::Zeros,
            () if is(&[".noinit", ".uninit", ".lbss", ".sbss2"]) => Role::Uninitialised,
            // Start-up code in flash need not know the names below.
            () if !self.is_hosted() => Role::CustomUnfilled,
            () if is(&[".data1", ".sdata", ".ldata"]) => Role::Data,
            () if is(&[".sbss"]) => Role::Zeros,
            () => Role::Custom,
        })
    }

    /// GNU ld honours `#[used]` only since 2.36, and AVR toolchains have older ones. Their scripts keep this.
    fn keep_section(&self) -> Option<&'static str> {
        (*self == Self::Avr).then_some(".vectors")
    }

    fn has_vector_tables(&self) -> bool {
        true
    }

    /// On Arm the type also marks the symbol as Thumb code.
    fn function_label(&self, name: &str) -> String {
        let symbol = self.symbol(name);
        format!(".globl {symbol}\n.type {symbol}, %function\n{symbol}:\n")
    }

    fn home(&self, name: &str) -> String {
        let (symbol, hidden) = (self.symbol(name), self.hidden(name));
        format!(
            ".pushsection .rodata.linkage_home,\"a\",%progbits\n.globl {symbol}\n{hidden}{symbol}:\n.popsection\n"
        )
    }

    fn hidden_reference(&self, name: &str) -> String {
        self.hidden(name)
    }

    fn has_subsections(&self) -> bool {
        true
    }
}
