//! WebAssembly. rustc turns `link_section` into a custom section, which is not in memory, so constructors
//! always gather the sets. It has no stable assembly.

use super::{Announcement, Format, Layout, Notes, Place, Role, Trigger};
use crate::message::Phase;

pub struct Wasm {
    /// Only a target with a C library has an exit.
    pub has_exit: bool,
}

const EARLY: &str = ".init_array.00000";

impl Format for Wasm {
    fn layout(&self, _place: &Place) -> Layout {
        Layout::default()
    }

    fn refuses_named_set(&self, _name: &str) -> Option<&'static str> {
        Some("wasm has no sections in memory; remove `section` for this target with `cfg_attr`")
    }

    fn announcement(&self) -> Announcement {
        Announcement::None
    }

    fn notes(&self) -> Notes {
        Notes::None
    }

    fn early_section(&self, is_miri: bool) -> Result<&'static str, &'static str> {
        Ok(if is_miri { ".init_array" } else { EARLY })
    }

    fn trigger(&self, phase: Phase, _priority: u16) -> Trigger {
        match phase {
            Phase::Init => Trigger::Pointer(".init_array".to_owned()),
            Phase::Fini if self.has_exit => Trigger::AtExit(EARLY),
            Phase::Fini => Trigger::None,
        }
    }

    fn role(&self, _name: &str) -> Result<Role, &'static str> {
        Err("wasm has no sections in memory; leave `section` out for this target with `cfg_attr`")
    }

    fn needs_anchors(&self) -> bool {
        true
    }
}
