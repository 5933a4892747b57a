//! WebAssembly. rustc turns `link_section` into a custom section, which is not in memory, so constructors
//! always gather the sets. It has no stable assembly.

use super::{Anchor, Announcement, Format, Layout, Notes, Place, Role, Trigger};
use crate::message::Phase;

#[derive(PartialEq)]
pub enum Wasm {
    /// No C library, and so no exit.
    Plain,
    Wasi,
    Emscripten,
}

impl Wasm {
    pub fn new(holds: &dyn Fn(&'static str) -> bool) -> Self {
        match () {
            () if holds("wasi") => Self::Wasi,
            () if holds("emscripten") => Self::Emscripten,
            () => Self::Plain,
        }
    }
}

const EARLY: &str = ".init_array.00000";

impl Format for Wasm {
    fn layout(&self, _place: &Place) -> Layout {
        Layout::default()
    }

    fn refuses_named_set(&self, _name: &str) -> Option<&'static str> {
        Some("wasm has no sections in memory; remove `section` for this target with `cfg_attr`")
    }

    fn announcement(&self, _id: &str) -> Announcement {
        Announcement::None
    }

    fn notes(&self) -> Notes {
        Notes::None
    }

    fn early_section(&self, is_miri: bool) -> Result<&'static str, &'static str> {
        Ok(if is_miri { ".init_array" } else { EARLY })
    }

    fn trigger(&self, phase: Phase, _priority: u16) -> Trigger {
        match (phase, self) {
            (Phase::Init, _) => Trigger::Pointer(".init_array".to_owned()),
            // In a library, wasm-ld runs the exit handlers after every exported function.
            (Phase::Fini, Self::Wasi) => Trigger::AtExitOfCommand(EARLY),
            (Phase::Fini, Self::Emscripten) => Trigger::AtExit {
                register: EARLY,
                per_thread: None,
            },
            (Phase::Fini, Self::Plain) => Trigger::None,
        }
    }

    fn role(&self, _name: &str) -> Result<Role, &'static str> {
        Err("wasm has no sections in memory; leave `section` out for this target with `cfg_attr`")
    }

    /// For Emscripten, rustc exports no statics.
    fn anchor(&self) -> Option<Anchor> {
        Some(if *self == Self::Emscripten {
            Anchor::Function
        } else {
            Anchor::Static
        })
    }
}
