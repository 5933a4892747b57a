//! COFF: Windows with MSVC or MinGW, and UEFI.
//!
//! The linker merges sections that agree up to a `$`, sorted by what follows. Entries go in `$b`, between
//! markers in `$a` and `$c`. A marker is one whole entry long, since an empty static still takes a byte.

use super::{Announcement, Decoration, Edges, Format, Layout, Notes, Place, Role, Trigger, is_in};
use crate::message::Phase;

#[derive(Clone, Copy, PartialEq)]
enum Runtime {
    Msvc,
    MinGw,
    Uefi,
}

pub struct Coff {
    runtime: Runtime,
    /// 32-bit x86 starts C symbols with an underscore.
    prefix: &'static str,
}

impl Coff {
    pub fn new(holds: &dyn Fn(&'static str) -> bool) -> Self {
        let runtime = match () {
            () if holds("msvc") => Runtime::Msvc,
            () if holds("mingw") || holds("llvm_mingw") || holds("cygwin") => Runtime::MinGw,
            () => Runtime::Uefi,
        };
        let prefix = if holds("x86") { "_" } else { "" };
        Self { runtime, prefix }
    }
}

/// Makes `section` writable in this object file, whatever is put in it: a section keeps its first flags.
fn writable(section: &str) -> String {
    format!(".pushsection {section},\"dw\"\n.popsection\n")
}

impl Format for Coff {
    fn layout(&self, place: &Place) -> Layout {
        let (name, is_named) = (place.name(), matches!(place, Place::Named(_)));
        let parts = |stem: String| ["a", "b", "c"].map(|part| format!("{stem}${part}"));
        let [first, entries, last] = parts(match self.runtime {
            // GNU ld's `--gc-sections` drops `used` statics, but never a section that starts `.vectors`.
            Runtime::MinGw => format!(".vectors${name}"),
            _ if is_named => name.clone(),
            // Each set has an output section of its own, as the flags of entries depend on their type.
            _ => format!(".l{name}"),
        });
        // Only MSVC's linker pads sections, and C adds nothing to a tally.
        let has_tally = self.runtime == Runtime::Msvc && !is_named;
        // lld-link keeps sections of one name apart if their flags differ, and a C entry need not be as
        // `const` as its Rust type. So both sides make the sections writable.
        let open = |section: &str| match is_named && self.runtime != Runtime::MinGw {
            true => writable(section),
            false => String::new(),
        };
        Layout {
            entry_directives: open(&entries),
            directives: open(&first) + &open(&last),
            entries: Some(entries),
            edges: Edges::Markers(first, last),
            tally: has_tally.then(|| parts(format!(".lktally${name}"))),
            ..Layout::default()
        }
    }

    fn announcement(&self, _id: &str) -> Announcement {
        Announcement::Pointer(".lksets")
    }

    fn notes(&self) -> Notes {
        Notes::Loaded(".lknotes")
    }

    fn early_section(&self, is_miri: bool) -> Result<&'static str, &'static str> {
        match self.runtime {
            Runtime::Uefi => Err("that needs a constructor, and UEFI runs none"),
            _ if is_miri => Ok(".CRT$XCU"),
            _ => Ok(".CRT$XCB"),
        }
    }

    /// The C runtime calls `.CRT$XC*` in order. Its `atexit` is per image, so a DLL's runs at unload.
    /// Registering before any init function runs puts fini after the handlers that those register.
    ///
    /// `std::process::exit` skips a program's `atexit`; see `src/windows_exit.rs`.
    fn trigger(&self, phase: Phase, _priority: u16) -> Trigger {
        match (self.runtime, phase) {
            (Runtime::Uefi, _) => Trigger::None,
            (_, Phase::Init) => Trigger::Pointer(".CRT$XCU".to_owned()),
            (_, Phase::Fini) => Trigger::AtExit {
                register: ".CRT$XCT",
                per_thread: Some(".CRT$XLAZ"),
            },
        }
    }

    fn role(&self, name: &str) -> Result<Role, &'static str> {
        #[rustfmt::skip]
        const RESERVED: &[&str] = &[
            ".CRT", ".tls", ".ctors*", ".dtors*", ".idata", ".edata", ".didat", ".pdata", ".xdata", ".sxdata",
            ".reloc", ".rsrc", ".drectve", ".debug*", ".eh_fram*", ".gfids", ".giats", ".00cfg", ".init", ".fini",
            ".glue_7*", ".gcc_exc", ".jcr", ".stab*", ".endjunk", ".vectors", ".lk*",
        ];
        if name.contains(',') {
            return Err(
                "this is a Mach-O name, and the target is COFF; choose a name for each with `cfg_attr`",
            );
        } else if name.find('$').unwrap_or(name.len()) > 8 {
            return Err(
                "a Windows image keeps only 8 bytes of a section's name, up to any `$`; choose a shorter one for this target with `cfg_attr`",
            );
        }
        let is = |families: &[&str]| is_in(name, '$', families);
        Ok(match () {
            () if is(RESERVED) => Role::Reserved,
            // MinGW's linker script also takes `.text.*` into `.text`.
            () if is(&[".text", ".text.*"]) => Role::Code,
            () if is(&[".rdata"]) => Role::ReadOnly,
            () if is(&[".data", ".data2"]) => Role::Data,
            () if is(&[".bss"]) => Role::Uninitialised,
            () => Role::Custom,
        })
    }

    /// In one object file LLVM gives a section the flags of its first item, which could leave a later one
    /// read-only. So each item has an input section of its own, whose suffix the linker drops.
    fn input_section(&self, name: &str, id: &str) -> String {
        match self.role(name) {
            Ok(Role::Reserved) | Err(_) => name.to_owned(),
            Ok(_) if name.contains('$') => format!("{name}.{id}"),
            Ok(_) => format!("{name}$.{id}"),
        }
    }

    fn own_code_section(&self, id: &str) -> String {
        format!(".text$linkage_{id}")
    }

    /// `#[used]` does not save a private static. `/OPT:REF` drops only COMDAT sections, which a named one
    /// is not.
    fn keep_section(&self) -> Option<&'static str> {
        match self.runtime {
            Runtime::MinGw => Some(".vectors$keep"),
            _ => Some(".rdata$keep"),
        }
    }

    /// `/OPT:ICF` folds equal read-only COMDAT sections, which a named one is not.
    fn unfolded_section(&self) -> Option<(&'static str, String)> {
        const SECTION: &str = ".data$linkage";
        (self.runtime != Runtime::MinGw).then(|| (SECTION, writable(SECTION)))
    }

    fn decoration(&self, abi: &str) -> Decoration {
        match abi.trim_end_matches("-unwind") {
            _ if self.prefix.is_empty() => Decoration::None,
            "stdcall" | "system" => Decoration::ArgumentBytes,
            "fastcall" | "vectorcall" => Decoration::Other,
            _ => Decoration::None,
        }
    }

    fn largest_alignment(&self) -> u32 {
        4096
    }

    /// A leading 1 stops LLVM from decorating the name by calling convention.
    fn link_name(&self, name: &str) -> String {
        format!("\x01{}{name}", self.prefix)
    }

    fn symbol(&self, name: &str) -> String {
        format!("\"{}{name}\"", self.prefix)
    }

    /// Nothing leaves an image unless it is exported.
    fn hidden(&self, _name: &str) -> String {
        String::new()
    }

    /// Nothing that is exported can be interposed.
    fn protected(&self, _name: &str) -> String {
        String::new()
    }

    fn claim(&self, name: &str) -> String {
        let symbol = self.symbol(name);
        format!(".pushsection .rdata,\"dr\"\n.globl {symbol}\n{symbol}:\n.popsection\n")
    }
}
