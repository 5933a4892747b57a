//! As much of where an entry was written as its order needs. On bare metal the rest is in a note that is not
//! loaded.

use core::cmp::Ordering;

use super::TieBreak;

/// A map has no ties.
pub type MapSite = ();

impl TieBreak for () {
    fn compare(&self, (): &Self) -> Ordering {
        Ordering::Equal
    }
}

/// The module path and the package, which a module's entries share; and the entry's name, or nothing if no other
/// entry can be at its position. A NUL follows each of the three.
pub type SiteText = [&'static str; 2];

/// Sorts as a [`Source`](crate::format::Source) does.
pub struct Site {
    module: *const u8,
    position: u32,
    name: *const u8,
    ordinal: u32,
}

impl Site {
    pub(crate) const fn new(
        line: u32,
        column: u32,
        ordinal: u32,
        [module, name]: SiteText,
    ) -> Self {
        assert!(
            matches!((module.as_bytes(), name.as_bytes()), ([.., 0], [.., 0])),
            "a site's texts end in a NUL"
        );
        Self {
            module: module.as_ptr(),
            position: position(line, column),
            name: name.as_ptr(),
            ordinal,
        }
    }
}

/// One number that sorts by the line, then by the column. Five bits give the line's length in bits, the line
/// follows, and the column gets the rest: 18 bits at line 1,000, and 11 at line 100,000.
const fn position(line: u32, column: u32) -> u32 {
    const BITS: u32 = 27;
    let line = match line {
        0 => 1,
        1..0x800_0000 => line,
        _ => 0x7ff_ffff,
    };
    let spare = BITS - line.ilog2();
    let last_column = (1 << spare) - 1;
    let column = if column < last_column {
        column
    } else {
        last_column
    };
    // The line's highest bit is always set, so it is left out.
    line.ilog2() << BITS | (line << spare) & ((1 << BITS) - 1) | column
}

/// What [`compare_texts`] gives for equal texts.
const EQUAL: u32 = 256;

/// Compares two texts from `offset` on. It gives a number below, at or above [`EQUAL`], and the offset after the last
/// bytes that it read.
///
/// # Safety
/// A NUL follows that offset in each.
#[inline(never)]
unsafe fn compare_texts(one: *const u8, other: *const u8, mut offset: usize) -> (u32, usize) {
    loop {
        // SAFETY: the loop ends at either NUL.
        let (letter, other_letter) = unsafe { (*one.add(offset), *other.add(offset)) };
        offset += 1;
        if letter != other_letter || letter == 0 {
            return (EQUAL + u32::from(letter) - u32::from(other_letter), offset);
        }
    }
}

impl TieBreak for Site {
    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        // Each step leaves two numbers, as making an `Ordering` of them takes more code than all else in it.
        // SAFETY: these are the texts of a `SiteText`.
        let (modules, package) = unsafe { compare_texts(self.module, other.module, 0) };
        let mut pair = (modules, EQUAL);
        if pair.0 == pair.1 {
            pair = (self.position, other.position);
        }
        if pair.0 == pair.1 {
            // SAFETY: as above.
            pair = (unsafe { compare_texts(self.name, other.name, 0).0 }, EQUAL);
        }
        if pair.0 == pair.1 {
            // SAFETY: the module paths are equal, so both packages start there.
            pair = (
                unsafe { compare_texts(self.module, other.module, package).0 },
                EQUAL,
            );
        }
        if pair.0 == pair.1 {
            pair = (self.ordinal, other.ordinal);
        }
        pair.0.cmp(&pair.1)
    }
}
