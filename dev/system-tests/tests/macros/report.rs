//! Reports all the cases of a batch that went wrong, not only the first.

use linkage_testkit::{Build, Package, run_batch};

/// How many failures are shown in full.
const DETAILED: usize = 8;

/// Panics if there are any failures, each a case's name and what went wrong.
#[track_caller]
pub fn assert_none(failures: impl IntoIterator<Item = (String, String)>) {
    let (mut names, mut details) = (String::new(), String::new());
    for (number, (name, problem)) in failures.into_iter().enumerate() {
        let summary = problem.lines().next().unwrap_or_default();
        names += &format!("{name}\n        {summary}\n");
        if number < DETAILED {
            details += &format!("=== {name}\n{problem}\n");
        }
    }
    assert!(names.is_empty(), "{details}\n=== All that failed\n{names}");
}

/// Panics unless each case, a name and a module's source, builds and its `main` succeeds.
#[track_caller]
pub fn assert_all_run(cases: Vec<(String, String)>, configure: impl Fn(Package) -> Build) {
    let (names, sources): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let outcomes = names.into_iter().zip(run_batch(&sources, configure));
    let failed = outcomes.filter(|(_, outcome)| !outcome.succeeded());
    assert_none(failed.map(|(name, outcome)| (name, outcome.to_string())));
}
