//! The part of a benchmarked registry that is the same for all of them.
//!
//! A registry calls nothing generic here, so none of it counts towards a registry's compile time.

use std::env;
use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;

/// What a registry can do. The loops are the registry's own, so its code inlines into them.
pub struct Registry {
    /// Its commands have the ids `1..=entries`.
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
            let (look_up, names) = (
                look_up(),
                Vec::from_iter(shuffled(0..registry.entries).into_iter().map(name)),
            );
            per_entry(registry, &|| look_up(black_box(&names)))
        }
        "first-walk" => once(registry.sum_of_ids(), &registry.walk),
        "first-look-up" => {
            let (look_up, names) = (look_up(), [name(registry.entries - 1)]);
            once(registry.entries, &|| look_up(black_box(&names)))
        }
        other => panic!("unknown task {other}"),
    };
    println!("{nanoseconds}");
}

impl Registry {
    fn sum_of_ids(&self) -> u64 {
        (1..=self.entries).sum()
    }
}

/// The name of the command whose id is one more.
fn name(id: u64) -> String {
    format!("command{id:05}")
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

/// Prints a line for `task`: its name, then the nanoseconds for each of its `steps` with each of the `ways`. The
/// ways must agree on their result, and take turns.
pub fn race(task: &str, steps: usize, ways: &[&dyn Fn() -> u64]) {
    // A batch is short enough to fit between two context switches.
    let expected = ways[0]();
    let passes = (300_000 / time(1, expected, ways[0]).as_nanos().max(1)).max(1) as u64;
    let mut fastest = vec![Duration::MAX; ways.len()];
    for _ in 0..30 {
        for (way, fastest) in ways.iter().zip(&mut fastest) {
            *fastest = time(passes, expected, way).min(*fastest);
        }
    }
    let each =
        |time: &Duration| (time.as_nanos() as f64 / passes as f64 / steps as f64).to_string();
    println!(
        "{task}\t{}",
        Vec::from_iter(fastest.iter().map(each)).join("\t")
    );
}

/// `items` in an order that no prefetcher follows.
pub fn shuffled<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    fastrand::Rng::with_seed(1).shuffle(&mut items);
    items
}
