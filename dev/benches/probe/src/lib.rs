//! The part of a benchmarked registry that is the same for all of them.
//!
//! Nothing here is generic, so none of it counts towards a registry's compile time.

use std::env;
use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;

/// What a registry can do. The loops are the registry's own, so its code inlines into them.
pub struct Registry {
    /// Its commands have the ids `0..entries`.
    pub entries: u64,
    /// Sums the ids of all commands.
    pub walk: fn() -> u64,
    /// Sums the ids of the named commands.
    pub look_up: Option<fn(&[String]) -> u64>,
}

/// Prints the nanoseconds that the task on the command line takes. Without one it returns at once.
pub fn main(registry: &Registry) {
    let Some(task) = env::args().nth(1) else {
        return;
    };
    let look_up = || registry.look_up.expect("only a map can look up");
    let nanoseconds = match &*task {
        "walk" => per_entry(registry, &registry.walk),
        "look-up" => {
            let (look_up, names) = (look_up(), shuffled_names(registry.entries));
            per_entry(registry, &|| look_up(black_box(&names)))
        }
        "first-walk" => once(registry.sum_of_ids(), &registry.walk),
        "first-look-up" => {
            let (look_up, names) = (look_up(), [name(registry.entries - 1)]);
            once(registry.entries - 1, &|| look_up(black_box(&names)))
        }
        other => panic!("unknown task {other}"),
    };
    println!("{nanoseconds}");
}

impl Registry {
    fn sum_of_ids(&self) -> u64 {
        (0..self.entries).sum()
    }
}

fn name(id: u64) -> String {
    format!("command{id:05}")
}

/// Every name once, on the heap and in an order that no prefetcher follows.
fn shuffled_names(entries: u64) -> Vec<String> {
    let mut ids: Vec<_> = (0..entries).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut ids);
    ids.into_iter().map(name).collect()
}

fn once(expected: u64, task: &dyn Fn() -> u64) -> f64 {
    time(1, expected, task).as_nanos() as f64
}

/// The fastest of many batches, each short enough to fit between two context switches.
fn per_entry(registry: &Registry, pass: &dyn Fn() -> u64) -> f64 {
    const ENTRIES_PER_BATCH: u64 = 200_000;
    let passes = ENTRIES_PER_BATCH.div_ceil(registry.entries);
    let batches = (0..30).map(|_| time(passes, registry.sum_of_ids(), pass));
    let fastest = batches.min().expect("there are batches");
    fastest.as_nanos() as f64 / (passes * registry.entries) as f64
}

fn time(passes: u64, expected: u64, pass: &dyn Fn() -> u64) -> Duration {
    // The first reading of the clock faults its code in.
    black_box(ThreadTime::now());
    let start = ThreadTime::now();
    for _ in 0..passes {
        assert_eq!(black_box(pass)(), expected, "the registry lost entries");
    }
    start.elapsed()
}
