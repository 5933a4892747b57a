//! Bounds on the time and memory that a file can make a reader spend.
//!
//! References let a small file describe a vast value, so the limits count what is decoded and not what is
//! stored. A *unit* is one number, pointer, struct or list, or [`BYTES_PER_UNIT`] bytes of text or raw data.

use std::fmt;

/// How many bytes count as one unit.
pub const BYTES_PER_UNIT: u64 = 16;
/// How many units a pointer in raw data counts as, with the text that it may lead to.
pub const UNITS_PER_RAW_POINTER: u64 = 16;

/// The size of a file.
pub const FILE: Limit = Limit::new(2 << 30, "bytes in a file");
/// The size of a section that is dumped.
pub const SECTION: Limit = Limit::new(64 << 20, "bytes in a section");
/// The relocations that a file has.
pub const RELOCATIONS: Limit = Limit::new(1 << 24, "relocations");
/// The pointers that a file has to other images.
pub const IMPORTS: Limit = Limit::new(1 << 21, "pointers to other images");
/// The lengths of a file's symbol and section names, added up at each use.
pub const NAMES: Limit = Limit::new(1 << 30, "bytes of names");
/// All of a file's descriptors; all of its notes; all of its init functions; or one set's types.
pub const METADATA: Limit = Limit::new(1 << 20, "units of descriptions");
/// The entries of one set.
pub const ENTRIES: Limit = Limit::new(1 << 21, "entries in a set");
/// How deep values nest, counting references and options.
pub const DEPTH: Limit = Limit::new(256, "levels of nesting");
/// The decoded size of one entry.
pub const ENTRY: Limit = Limit::new(1 << 20, "units in an entry");
/// The decoded size of a whole set or section.
pub const SET: Limit = Limit::new(1 << 25, "units in a set");

/// The most that is allowed of something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// The greatest amount allowed.
    pub most: u64,
    /// What is counted.
    pub of: &'static str,
}

impl Limit {
    const fn new(most: u64, of: &'static str) -> Self {
        Self { most, of }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.most, self.of)
    }
}
