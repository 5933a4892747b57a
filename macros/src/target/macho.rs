//! Mach-O: every Apple system.

use super::{Announcement, Edges, Format, Layout, Notes, Place, Role, Trigger, is_in};
use crate::identity::Identity;
use crate::identity::compilation::{fingerprint, repeats, this_crate};
use crate::message::Phase;

pub struct MachO;

const CONSTRUCTORS: &str = "__DATA,__mod_init_func,mod_init_funcs";

/// A symbol's section is one byte, so an object file has at most 255. The rest are left for the compiler.
const MOST_SECTIONS: u32 = 220;

impl Format for MachO {
    fn layout(&self, place: &Place) -> Layout {
        let section = match place {
            Place::Named(name) => name.clone(),
            // A name has at most 16 bytes. AddressSanitizer pads statics unless it contains `__llvm`.
            _ => format!("__llvm{}", place.name()),
        };
        // The linker defines these within the image. A leading 1 stops LLVM from adding an underscore.
        let edge = |end| format!("\x01section${end}$__DATA${section}");
        Layout {
            entries: Some(format!("__DATA,{section},regular,no_dead_strip")),
            edges: Edges::Symbols(edge("start"), edge("end")),
            directives: match place {
                Place::Routines(_) | Place::Submitted => String::new(),
                _ => self.count_section(),
            },
            ..Layout::default()
        }
    }

    fn refuses_named_set(&self, name: &str) -> Option<&'static str> {
        (name.len() > 16).then_some("a Mach-O section's name has at most 16 bytes; shorten it")
    }

    fn announcement(&self, _id: &str) -> Announcement {
        Announcement::Pointer("__DATA,__linkage_sets")
    }

    fn notes(&self) -> Notes {
        Notes::Loaded("__DATA,__linkage_notes")
    }

    fn early_section(&self, _is_miri: bool) -> Result<&'static str, &'static str> {
        Ok(CONSTRUCTORS)
    }

    /// `__mod_term_func` is deprecated. A handler tied to the image's handle runs at exit or at unload.
    fn trigger(&self, phase: Phase, _priority: u16) -> Trigger {
        match phase {
            Phase::Init => Trigger::Pointer(CONSTRUCTORS.to_owned()),
            Phase::Fini => Trigger::AtUnload(CONSTRUCTORS),
        }
    }

    /// The linker keeps them in link order.
    fn orders_constructors(&self) -> bool {
        false
    }

    fn role(&self, name: &str) -> Result<Role, &'static str> {
        #[rustfmt::skip]
        const RESERVED_SEGMENTS: &[&str] = &[
            "__PAGEZERO", "__LINKEDIT", "__DWARF", "__LLVM*", "__LD", "__OBJC", "__IMPORT",
        ];
        #[rustfmt::skip]
        const RESERVED: &[&str] = &[
            "__mod_init_func", "__mod_term_func", "__init_offsets", "__thread_*", "__got", "__auth_*",
            "__la_symbol_ptr", "__nl_symbol_ptr", "__stub*", "__unwind_info", "__eh_frame", "__gcc_except_tab",
            "__objc_*", "__swift*", "__interpose", "__cstring", "__cfstring", "__ustring", "__literal*", "__llvm*",
            "__linkage_*",
        ];
        let mut parts = name.split(',');
        let fits = |part: &&str| (1..=16).contains(&part.len());
        let (Some(segment), Some(section)) = (parts.next().filter(fits), parts.next().filter(fits))
        else {
            return Err(
                "a Mach-O section is \"SEGMENT,section\", each of at most 16 bytes, such as \"__DATA,__params\"; choose a name for this target with `cfg_attr`",
            );
        };
        let (kind, attributes) = (parts.next(), parts.next().unwrap_or_default());
        Ok(match segment {
            _ if is_in(segment, ',', RESERVED_SEGMENTS) || is_in(section, ',', RESERVED) => {
                Role::Reserved
            }
            _ if kind.is_some_and(|kind| kind != "regular") || attributes.contains("debug") => {
                Role::Reserved
            }
            _ if matches!(section, "__bss" | "__common") => Role::Uninitialised,
            "__TEXT" if section == "__text" || attributes.contains("instructions") => Role::Code,
            "__TEXT" if section == "__const" => Role::ReadOnly,
            "__TEXT" => Role::CustomInText,
            "__DATA_CONST" | "__AUTH_CONST" => Role::ReadOnly,
            _ if section == "__const" => Role::ReadOnly,
            _ => Role::CustomData,
        })
    }

    /// Without the attribute, the section is not marked as code.
    fn function_section(&self, name: &str, _id: &str) -> String {
        match name.split(',').count() {
            2 => format!("{name},regular,pure_instructions"),
            _ => name.to_owned(),
        }
    }

    /// Only the segment and the section: a second type and attributes would be an error.
    fn naked_section(&self, name: &str, _id: &str) -> String {
        let end = name.match_indices(',').nth(1);
        name[..end.map_or(name.len(), |(end, _)| end)].to_owned()
    }

    fn own_code_section(&self, id: &str) -> String {
        format!("__TEXT,__lk{id},regular,pure_instructions")
    }

    fn aligned_jumps(&self, align: u32) -> Option<String> {
        Some(format!("__TEXT,__lkalign{align}"))
    }

    /// Has the assembler count them, as only it knows what shares an object file. Given too many
    /// sections, LLVM 21 writes a malformed file.
    fn count_section(&self) -> String {
        let count = self.local("sections");
        format!(
            ".ifndef {count}\n.set {count}, 0\n.endif\n.if {count} == {MOST_SECTIONS}\n\
             .error \"linkage: more than {MOST_SECTIONS} sets and aligned methods are in one object file, and Mach-O has no room for \
             their sections; spread them over more crates, and do without fat LTO\"\n\
             .endif\n.set {count}, {count} + 1\n"
        )
    }

    fn largest_alignment(&self) -> u32 {
        4096
    }

    fn moves_neighbours_of_weak(&self) -> bool {
        true
    }

    fn symbol(&self, name: &str) -> String {
        format!("\"_{name}\"")
    }

    fn local(&self, name: &str) -> String {
        format!("Llinkage_{name}")
    }

    fn hidden(&self, name: &str) -> String {
        format!(".private_extern {}\n", self.symbol(name))
    }

    /// A two-level namespace already binds an image's own symbols to itself.
    fn protected(&self, _name: &str) -> String {
        String::new()
    }

    /// Without the `+ 0`, an alias takes its target's flags, and so would not be weak.
    fn weak_alias(&self, name: &str, value: &str) -> String {
        let symbol = self.symbol(name);
        format!(".globl {symbol}\n.weak_definition {symbol}\n.set {symbol}, {value} + 0\n")
    }

    fn claim(&self, name: &str) -> String {
        self.witnessed_claim(name, this_crate())
    }

    fn claim_against_twin(&self, name: &str) -> String {
        self.witnessed_claim(name, fingerprint())
    }
}

impl MachO {
    /// With `-dead_strip`, ld64 only warns of a duplicate in an archive, and discards one of the two. But
    /// `.alt_entry` makes it discard the symbol before that one too. So each claim follows a witness with a
    /// name that only `claimant` has, and a reference to a discarded witness is an error.
    ///
    /// The reference is in another section, or the assembler would resolve it.
    fn witnessed_claim(&self, name: &str, claimant: Identity) -> String {
        let repeats = repeats(format!("claim:{name}")).to_string();
        let release = env!("CARGO_PKG_VERSION");
        let id = Identity::hash(&[&claimant.text(), release, name, &repeats]).text();
        let witness = format!("{name}.{id}");
        let byte = |name| {
            format!(
                "{}{}.byte 0\n",
                self.hidden(name),
                self.function_label(name)
            )
        };
        let (bytes, claim) = (byte(&witness) + &byte(name), self.symbol(name));
        let witness = self.symbol(&witness);
        format!(
            ".pushsection __TEXT,__const\n.alt_entry {claim}\n.no_dead_strip {claim}\n{bytes}.popsection\n\
             .pushsection __TEXT,__linkage_claims,regular,no_dead_strip\n\
             .balign 4\nl_linkage_{id}: .long {witness} - l_linkage_{id}\n.popsection\n"
        )
    }
}
