//! Scripts that make a debugger show `#[describe(summary = "…")]` summaries.
//!
//! A script is the same for every program: it reads the templates from the notes of whatever the
//! debugger has loaded. So no text from a binary is ever part of its code.

use linkage::format::{COFF_NOTES, ELF_NOTES, MACHO_NOTES, NOTE_PREFIX};

/// A debugger with Python scripting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Debugger {
    /// The GNU debugger.
    Gdb,
    /// LLVM's debugger.
    Lldb,
}

impl Debugger {
    /// The Python script for this debugger.
    pub fn script(self) -> String {
        let (load, adapter) = match self {
            Self::Gdb => ("source", include_str!("for_gdb.py")),
            Self::Lldb => ("command script import", include_str!("for_lldb.py")),
        };
        let mut script = format!(
            "# Shows the summaries of Rust types that derive linkage::Describe.\n\
             # Save this as linkage_summaries.py, and load it with `{load} linkage_summaries.py`.\n\n\
             from __future__ import annotations\n\n\
             NOTE_SECTIONS = {:?}\n\
             NOTE_PREFIX = {NOTE_PREFIX:?}\n",
            [ELF_NOTES, COFF_NOTES, MACHO_NOTES],
        );
        // The modules become one file, where they need not import each other.
        for module in [include_str!("notes.py"), include_str!("render.py"), adapter] {
            let lines = module
                .lines()
                .filter(|line| !line.starts_with("from .") && !line.starts_with("from __future__"));
            script.push_str("\n\n");
            script.extend(lines.flat_map(|line| [line, "\n"]));
        }
        script
    }
}
