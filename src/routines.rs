//! Runs init and fini functions in order, once each.
//!
//! The functions of an image form an ordered set, keyed by priority. The loader only calls triggers,
//! which run that set up to a priority. So ties and `after` come out the same on every format, whether
//! or not its linker sorts.

use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::Set;
use crate::expand::support::Indexed;
use crate::format::{self, Descriptor, Kind, List, RoutineId};
use crate::gate::Gate;
use crate::ordered::{Index, IndexState, Record};
use crate::platform::format::SORTS_CONSTRUCTORS;

pub(crate) mod support {
    pub use super::{FINI, INIT, Routine, Routines, routine_id, trigger};
}

/// An init or fini function, and whether it has run.
#[repr(C)]
pub struct Routine {
    public: format::Routine,
    /// Being `extern "C"`, it turns a panic into an abort.
    call: extern "C" fn(),
    started: Gate,
    /// Only the first record's is used. A static of this crate could be in another image.
    progress: Progress,
}

struct Progress {
    index: IndexState,
    /// Every function before this step has been started.
    step: AtomicUsize,
    /// Set while a function runs.
    busy: AtomicBool,
}

impl Routine {
    /// `call` calls `function`.
    pub const fn new(
        id: RoutineId,
        function: *const (),
        call: extern "C" fn(),
        after: &'static [RoutineId],
    ) -> Self {
        Self {
            public: format::Routine {
                id,
                function,
                after: List::new(after),
            },
            call,
            started: Gate::new(),
            progress: Progress {
                index: IndexState::new(),
                step: AtomicUsize::new(0),
                busy: AtomicBool::new(false),
            },
        }
    }

    fn run(&self, records: &[Record<i32, Routine>]) {
        if !self.started.enter() {
            return;
        }
        // SAFETY: `new` made the list, in this image.
        for id in unsafe { self.public.after.items() } {
            // One that is missing belongs to a library that the loader has already seen to.
            for record in records
                .iter()
                .filter(|record| record.value().public.id == *id)
            {
                record.value().run(records);
            }
        }
        (self.call)();
    }
}

/// Routines have no declaration, so their type stands in for one.
impl Indexed for Routine {
    const ID: u64 = 0;
    type Key = i32;
    type Value = Self;
    type Record = Record<i32, Self>;
}

/// Pads an identity to the size that the format gives it.
pub const fn routine_id(text: &str) -> RoutineId {
    let mut id = [0; format::HEAD];
    id.split_at_mut(text.len())
        .0
        .copy_from_slice(text.as_bytes());
    id
}

/// The init functions, or the fini functions, of one image.
pub type Routines = Set<Record<i32, Routine>>;

/// The init functions of the image that holds this crate.
pub static INIT: Routines = crate::__own_routines!(Init);
/// The fini functions of that image.
pub static FINI: Routines = crate::__own_routines!(Fini);

static INIT_DESCRIPTOR: Descriptor = descriptor(Kind::Init, &raw const INIT_DESCRIPTOR, &INIT);
static FINI_DESCRIPTOR: Descriptor = descriptor(Kind::Fini, &raw const FINI_DESCRIPTOR, &FINI);

const fn descriptor(kind: Kind, this: *const Descriptor, routines: &Routines) -> Descriptor {
    Descriptor {
        key: <i32 as crate::Describe>::TYPE,
        record: Record::<i32, Routine>::LAYOUT,
        ..crate::expand::descriptor::<Routine>(this, kind, [""; 5], routines.storage.bounds())
    }
}

/// What the loader calls on behalf of `routine`. Where it calls in no order, the first call runs all.
pub fn trigger(routine: &Routine, routines: &Routines, kind: Kind, priority: i32) {
    run_through(routines, kind, SORTS_CONSTRUCTORS.then_some(priority));
    assert!(
        routine.started.is_closed(),
        "on this target init and fini functions must be in the image that holds `linkage`, not in another Rust dylib"
    );
}

/// Runs the functions whose turn comes no later than `priority`, or all of them.
fn run_through(routines: &Routines, kind: Kind, priority: Option<i32>) {
    let backwards = kind == Kind::Fini;
    // Naming the descriptor here keeps it in exactly the programs that have such functions.
    core::hint::black_box(if backwards {
        &FINI_DESCRIPTOR
    } else {
        &INIT_DESCRIPTOR
    });
    let records = routines.as_slice();
    let Some(first) = records.first() else {
        return;
    };
    let progress = &first.value().progress;
    let index = Index::<_, _, false> {
        records,
        state: &progress.index,
    };
    for step in progress.step.load(Relaxed)..records.len() {
        let rank = if backwards {
            records.len() - 1 - step
        } else {
            step
        };
        let due = |record: &&Record<i32, _>| {
            priority.is_none_or(|last| record.key == last || (record.key > last) == backwards)
        };
        let Some(record) = index.at(rank).filter(due) else {
            return;
        };
        progress.busy.store(true, Relaxed);
        record.value().run(records);
        progress.busy.store(false, Relaxed);
        progress.step.store(step + 1, Relaxed);
    }
}

/// A call from within one of the functions does nothing, or later ones would overtake it.
fn run_rest(routines: &Routines, kind: Kind) {
    if routines
        .first()
        .is_none_or(|first| !first.value().progress.busy.load(Relaxed))
    {
        run_through(routines, kind, None);
    }
}

/// Runs the [`init`](macro@crate::init) functions that have not run yet, in order.
///
/// Start-up code calls this where there is no loader: on bare metal and UEFI, once RAM is initialised.
/// Elsewhere they have run before `main`, and this does nothing.
pub fn run_init() {
    run_rest(&INIT, Kind::Init);
}

/// Runs the [`fini`](macro@crate::fini) functions that have not run yet, in order.
///
/// Call this where a program has no exit: on bare metal, UEFI and `wasm32-unknown-unknown`. Elsewhere it
/// runs them early, and they do not run again.
pub fn run_fini() {
    run_rest(&FINI, Kind::Fini);
}
