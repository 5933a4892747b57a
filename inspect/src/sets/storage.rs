//! Works out from a set's bounds where its entries lie, with the checks that the program makes.

use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;

use linkage::format::Bounds;

use crate::budget::Budget;
use crate::memory::{Memory, require};
use crate::record::Record;
use crate::{Error, Result};

const SCATTERED: &str =
    "the linker scattered its section; a linker script must keep it whole, under its own name";
const UNSORTED: &str = "its sections are out of order; a linker script must place them with `KEEP(*(SORT(linkage_*)))`";
const PADDED: &str = "the linker padded its section; link with /INCREMENTAL:NO";
const RAGGED: &str = "its section is not a whole number of entries; \
    C must give its entries the size and alignment of the Rust type";

/// Where a set's entries, or its records, lie.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Storage {
    /// The addresses of the entries, in two ranges. The first is empty unless the linker split the section.
    Linked([Range<u64>; 2]),
    /// The addresses of a registry's records, which lie among those of other registries.
    Tagged(Arc<[u64]>),
    /// Nowhere in the file: the portable back end gathers the entries when the program starts.
    RunTime,
    Mislinked(&'static str),
}

impl Storage {
    /// Reads the [`Bounds`] at `address`, for entries that lie `stride` bytes apart.
    pub fn read(
        memory: &dyn Memory,
        address: u64,
        stride: u64,
        budget: &mut Budget,
    ) -> Result<Self> {
        let bounds = Record::<Bounds>::read(memory, address)?;
        let range = |start, stop| bounds.word(start)..bounds.word(stop);
        let whole = range(offset_of!(Bounds, start), offset_of!(Bounds, stop));
        let half = range(
            offset_of!(Bounds, half_start),
            offset_of!(Bounds, half_stop),
        );
        let tally = range(
            offset_of!(Bounds, tally_start),
            offset_of!(Bounds, tally_stop),
        );
        let marker = bounds.word(offset_of!(Bounds, marker));
        let has_marker = |run: &Range<u64>| (run.start..=run.end).contains(&marker);

        if whole == (0..0) {
            return Ok(Self::RunTime);
        }
        if whole.start > whole.end || tally.start > tally.end {
            return Err(Error::damaged("a set ends before it starts"));
        }
        let runs = if half.start == 0 || has_marker(&whole) {
            [0..0, whole]
        } else if has_marker(&half) {
            [half, whole]
        } else {
            return Ok(Self::Mislinked(SCATTERED));
        };
        if tally.start != 0 {
            budget.spend_bytes(size(&tally))?;
            let marks = require(memory, tally.start, size(&tally))?;
            let count = marks.iter().filter(|&&mark| mark == 1).count() as u64;
            if count.checked_mul(stride) != Some(size(&runs[1])) {
                return Ok(Self::Mislinked(PADDED));
            }
        }
        Ok(Self::of_runs(runs, stride))
    }

    /// The storage that a firmware's note gives `bounds` for.
    pub fn in_flash(bounds: Range<u64>, stride: u64) -> Self {
        match bounds.start <= bounds.end {
            true => Self::of_runs([0..0, bounds], stride),
            false => Self::Mislinked(UNSORTED),
        }
    }

    fn of_runs(runs: [Range<u64>; 2], stride: u64) -> Self {
        match runs.iter().all(|run| size(run).is_multiple_of(stride)) {
            true => Self::Linked(runs),
            false => Self::Mislinked(RAGGED),
        }
    }
}

pub(crate) fn size(run: &Range<u64>) -> u64 {
    run.end - run.start
}
