//! Init and fini functions on bare metal. There is one image, and the program says when they run.

use core::cmp::Ordering;
use core::mem::offset_of;

use super::Routines;
use crate::format::{self, List};
use crate::gate::Lease;
use crate::ordered::{Record, Site, SiteText, Slots};

/// What a table holds for each function.
pub type RoutineRecord = Record<Turn, Routine>;

/// An init or fini function.
pub type Routine = format::FirmwareRoutine;

/// A function's priority, which it sorts by, and what its record points at.
#[repr(C)]
pub struct Turn {
    /// It comes first, where readers take it for the record's key.
    pub(super) priority: i32,
    routine: Routine,
}

/// The record at `this` of `function`. The last four parameters say where it was written.
#[expect(
    clippy::too_many_arguments,
    reason = "rustc checks arguments faster than fields"
)]
pub const fn routine_record(
    this: *const RoutineRecord,
    priority: i32,
    function: fn(),
    slots: &'static Slots,
    line: u32,
    column: u32,
    ordinal: u32,
    text: SiteText,
) -> RoutineRecord {
    let routine = Routine {
        function,
        after: const { List::new(&[]) },
    };
    Record {
        key: Turn { priority, routine },
        value: this
            .wrapping_byte_add(offset_of!(RoutineRecord, key.routine))
            .cast(),
        slots,
        site: Site::new(line, column, ordinal, text),
    }
}

impl RoutineRecord {
    /// Makes the functions of these records run first.
    pub const fn after(mut self, earlier: &'static [*const ()]) -> Self {
        self.key.routine.after = List::new(earlier);
        self
    }
}

/// Defines the module `$phase`, for one of the two tables.
macro_rules! table {
    ($phase:ident, backwards = $backwards:literal) => {
        #[doc = concat!("The table of ", stringify!($phase), " functions.")]
        pub mod $phase {
            use super::*;

            // Defines `SHARED`.
            __target! { table $phase }

            pub(crate) fn run_rest() {
                static RUNNER: Lease = Lease::new();
                // A call from within one of the functions does nothing, or later ones would overtake it.
                if let Some(_held) = RUNNER.take() {
                    run_all(&SHARED, $backwards);
                }
            }
        }
    };
}
table!(init, backwards = false);
table!(fini, backwards = true);

/// Searches the table for each next function. There are few, and an index would double the code.
fn run_all(routines: &Routines, backwards: bool) {
    let sooner = if backwards {
        Ordering::Greater
    } else {
        Ordering::Less
    };
    loop {
        let mut next: Option<&RoutineRecord> = None;
        for record in routines {
            if !has_started(record) && next.is_none_or(|next| record.compare(next) == sooner) {
                next = Some(record);
            }
        }
        let Some(record) = next else { return };
        run(record);
    }
}

/// With no index, a record's slot is free to say this. Only the holder of the table's lease uses it.
fn has_started(record: &RoutineRecord) -> bool {
    record.slots.by_rank.get() != 0
}

fn run(record: &RoutineRecord) {
    if has_started(record) {
        return;
    }
    record.slots.by_rank.set(1);
    let routine = &record.key.routine;
    // SAFETY: `after` made the list, from the addresses of records.
    for &earlier in unsafe { routine.after.items() } {
        // SAFETY: as above.
        run(unsafe { &*earlier.cast() });
    }
    (routine.function)();
}
