//! Init and fini functions where there is a loader, and on UEFI.
//!
//! The loader only calls triggers, which run the image's table up to a priority. So ties and `after` come out the
//! same on every format, whether or not its linker sorts.

use core::mem::offset_of;
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::{Routines, table_descriptor};
use crate::format::{self, Descriptor, Kind, List, RoutineId};
use crate::gate::Gate;
use crate::ordered::{Index, IndexState, Record, Site, SiteText, Slots};

/// Only ELF linkers sort constructors by priority, ours among C's. Elsewhere the first trigger runs all.
const SORTS_CONSTRUCTORS: bool = holds!(elf);

/// What a table holds for each function.
pub type RoutineRecord = Record<Turn, Routine>;
type RoutineIndex = Index<Turn, Routine, false>;

/// An init or fini function.
#[repr(C)]
pub struct Routine {
    public: format::Routine,
    call: fn(),
    /// Runs the functions that `after` names. Only a program that has some links the code for it.
    run_earlier: Option<fn(&Self, RoutineIndex)>,
}

/// A function's priority, which it sorts by, and all else that its record holds of it.
#[repr(C)]
pub struct Turn {
    /// It comes first, where readers take it for the record's key.
    pub(super) priority: i32,
    progress: Progress,
    /// What the record points at. rustc takes far longer over a constant of its own.
    routine: Routine,
}

/// What changes as the functions run.
struct Progress {
    started: Gate,
    // The rest is used only in the first record. A static of this crate could be in another image.
    /// Set while a function runs.
    busy: AtomicBool,
    index: IndexState,
    /// Every function before this step has been started.
    step: AtomicUsize,
}

/// The record at `this` of `function`, which has Rust's ABI. The last four parameters say where it was written.
///
/// rustc interprets this once for each function, and a `const` block only once in all.
#[expect(
    clippy::too_many_arguments,
    reason = "rustc checks arguments faster than fields"
)]
pub const fn routine_record(
    this: *const RoutineRecord,
    priority: i32,
    id: &RoutineId,
    function: fn(),
    slots: Slots,
    line: u32,
    column: u32,
    ordinal: u32,
    text: SiteText,
) -> RoutineRecord {
    let progress = const {
        Progress {
            started: Gate::new(),
            busy: AtomicBool::new(false),
            index: IndexState::new(),
            step: AtomicUsize::new(0),
        }
    };
    let routine = Routine {
        public: format::Routine {
            id: *id,
            function: function as *const (),
            after: const { List::new(&[]) },
        },
        call: function,
        run_earlier: None,
    };
    Record {
        key: Turn {
            priority,
            progress,
            routine,
        },
        value: this
            .wrapping_byte_add(offset_of!(RoutineRecord, key.routine))
            .cast(),
        slots,
        site: Site::new(line, column, ordinal, text),
    }
}

impl RoutineRecord {
    /// Tells readers that the function is `foreign`, which has another ABI, and which ours only calls.
    pub const fn wrapping(mut self, foreign: *const ()) -> Self {
        self.key.routine.public.function = foreign;
        self
    }

    /// Makes the functions of these identities run first.
    pub const fn after(mut self, earlier: &'static [RoutineId]) -> Self {
        self.key.routine.public.after = List::new(earlier);
        self.key.routine.run_earlier = Some(Routine::run_earlier);
        self
    }
}

impl Routine {
    fn run(record: &RoutineRecord, index: RoutineIndex) {
        /// A panic cannot leave an `extern "C"` function, so it aborts.
        extern "C" fn call(routine: &Routine) {
            (routine.call)();
        }
        let routine = record.value();
        if record.key.progress.started.enter() {
            if let Some(run_earlier) = routine.run_earlier {
                run_earlier(routine, index);
            }
            call(routine);
        }
    }

    fn run_earlier(&self, index: RoutineIndex) {
        // SAFETY: `after` made the list, in this image.
        for id in unsafe { self.public.after.items() } {
            // One that is missing belongs to a library that the loader has already seen to.
            if let Some(rank) = index.rank_by_identity(|routine| routine.public.id, *id)
                && let Some(record) = index.at(rank)
            {
                Routine::run(record, index);
            }
        }
    }
}

/// Defines the module `$phase`, for one of the two tables.
macro_rules! table {
    ($phase:ident, $kind:ident) => {
        #[doc = concat!("The table of ", stringify!($phase), " functions.")]
        pub mod $phase {
            use super::*;

            // Defines `SHARED`, the table of the image that holds this crate, and `of_this_image()`.
            __target! { table $phase }

            pub(super) static DESCRIPTOR: Descriptor =
                table_descriptor(&raw const DESCRIPTOR, Kind::$kind, SHARED.storage.bounds());

            pub(crate) fn run_rest() {
                super::run_rest(&SHARED, Kind::$kind);
            }

            /// What the loader calls for a function of this priority. It is always inlined, so that each
            /// image has a copy of its own, which sees that image's table.
            #[inline(always)]
            pub extern "C" fn trigger<const PRIORITY: i32>() {
                run_through(&of_this_image(), Kind::$kind, Some(PRIORITY));
            }
        }
    };
}
table!(init, Init);
table!(fini, Fini);

/// Runs the functions whose turn comes no later than `priority`, or all of them.
fn run_through(routines: &Routines, kind: Kind, priority: Option<i32>) {
    let (backwards, priority) = (kind == Kind::Fini, priority.filter(|_| SORTS_CONSTRUCTORS));
    // Naming the descriptor here keeps it in exactly the programs that have such functions.
    core::hint::black_box(if backwards {
        &fini::DESCRIPTOR
    } else {
        &init::DESCRIPTOR
    });
    let records = routines.as_slice();
    let Some(first) = records.first() else {
        return;
    };
    let progress = &first.key.progress;
    let index = RoutineIndex {
        records,
        state: &progress.index,
    };
    for step in progress.step.load(Relaxed)..records.len() {
        let rank = if backwards {
            records.len() - 1 - step
        } else {
            step
        };
        let due = |record: &&RoutineRecord| {
            let own = record.key.priority;
            priority.is_none_or(|last| own == last || (own > last) == backwards)
        };
        let Some(record) = index.at(rank).filter(due) else {
            return;
        };
        progress.busy.store(true, Relaxed);
        Routine::run(record, index);
        progress.busy.store(false, Relaxed);
        progress.step.store(step + 1, Relaxed);
    }
}

/// A call from within one of the functions does nothing, or later ones would overtake it.
fn run_rest(routines: &Routines, kind: Kind) {
    if routines
        .first()
        .is_none_or(|first| !first.key.progress.busy.load(Relaxed))
    {
        run_through(routines, kind, None);
    }
}
