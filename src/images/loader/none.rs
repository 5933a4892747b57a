//! A target whose loader cannot be asked. Calling `for_each_image` fails the build.

use std::path::PathBuf;
use std::vec::Vec;

use crate::format::Presence;

pub(crate) const EXISTS: bool = false;

pub(crate) struct Held {
    pub(crate) path: PathBuf,
    pub(crate) presences: Vec<*const Presence>,
}

impl Held {
    pub(crate) fn pin(&self) -> bool {
        false
    }
}

pub(crate) fn images() -> impl Iterator<Item = Held> {
    core::iter::empty()
}
