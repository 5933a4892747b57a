//! Where an entry was written, which breaks ties and names duplicates.

use core::cmp::Ordering;
use core::fmt;

use super::TieBreak;
use crate::format::{Origin, Source, Text};

/// What a map's record says of where it was written.
pub type MapSite = Site;

/// The text of an [`Origin`].
pub type SiteText = &'static str;

/// An origin whose text is a static string.
#[repr(transparent)]
pub struct Site(Origin);

impl Site {
    /// The parameters are the fields of an [`Origin`].
    pub(crate) const fn new(line: u32, column: u32, ordinal: u32, text: SiteText) -> Self {
        // SAFETY: `format` checks that the two have one layout.
        let text = unsafe { core::mem::transmute::<&str, Text>(text) };
        Self(Origin {
            line,
            column,
            ordinal,
            text_len: text.len as u32,
            text: text.start,
        })
    }

    #[inline]
    fn text(&self) -> &'static [u8] {
        // SAFETY: `new` took both parts from one static string.
        unsafe { core::slice::from_raw_parts(self.0.text, self.0.text_len as usize) }
    }

    fn source(&self) -> Source<'static> {
        Source::new(self.text(), self.0.line, self.0.column, self.0.ordinal)
    }

    /// The line and the column as one number, which sorts by the line first.
    #[inline]
    fn position(&self) -> u64 {
        (self.0.line as u64) << 32 | self.0.column as u64
    }

    #[inline]
    fn compare_modules(&self, other: &Self) -> Ordering {
        // Each text starts with its module path and a NUL. The NUL ends the comparison, and it sorts
        // a module such as `a` before `a::b` and `ab`.
        let (mut one, mut other) = (self.text(), other.text());
        while let ([letter, rest @ ..], [other_letter, other_rest @ ..]) = (one, other) {
            if *letter != *other_letter || *letter == 0 {
                return letter.cmp(other_letter);
            }
            (one, other) = (rest, other_rest);
        }
        Ordering::Equal
    }
}

impl TieBreak for Site {
    /// The order of [`Source`]. Most sites differ in module or position, which are compared in place.
    /// Only the others pay for splitting their texts into a `Source`.
    fn compare(&self, other: &Self) -> Ordering {
        self.compare_modules(other)
            .then(self.position().cmp(&other.position()))
            .then_with(|| self.source().cmp(&other.source()))
    }

    fn show_both(&self, other: &Self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.compare(other).is_le() {
            true => write!(formatter, ": at {self} and at {other}"),
            false => write!(formatter, ": at {other} and at {self}"),
        }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = str::from_utf8(self.source().file).unwrap_or_default();
        write!(formatter, "{file}:{}:{}", self.0.line, self.0.column)
    }
}
