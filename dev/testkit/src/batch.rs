//! Many small programs that share one compilation, though some of them do not compile.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use crate::{Artifact, Build, Diagnostic, Finished, Package, Run};

/// What became of one case of [`run_batch`].
#[derive(Debug)]
pub enum Outcome {
    /// It did not build, with these errors.
    Refused(Vec<Diagnostic>),
    /// It is part of this program, which ran its `main` in a process of its own.
    Ran(Rc<Artifact>, Finished),
}

impl Outcome {
    /// Whether it built, and its `main` succeeded.
    pub fn succeeded(&self) -> bool {
        matches!(self, Self::Ran(_, finished) if finished.status.success())
    }

    /// Its errors, if it did not build.
    pub fn errors(&self) -> &[Diagnostic] {
        match self {
            Self::Refused(errors) => errors,
            Self::Ran(..) => &[],
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(errors) => errors.iter().take(2).try_for_each(|it| it.fmt(f)),
            Self::Ran(_, finished) => write!(f, "it built, and ended with {finished}"),
        }
    }
}

/// Builds and runs each case, which is the source of a module with a `pub fn main()`.
///
/// The cases that get errors are taken out until the rest builds. `configure` says how to build the program.
pub fn run_batch(cases: &[impl AsRef<str>], configure: impl Fn(Package) -> Build) -> Vec<Outcome> {
    assert!(!cases.is_empty(), "a batch without cases tests nothing");
    let mut outcomes = BTreeMap::new();
    let mut groups = vec![Vec::from_iter(0..cases.len())];

    while let Some(mut group) = groups.pop() {
        if group.is_empty() {
            continue;
        }
        let errors = match build(&configure(program(cases, &group))) {
            Ok(program) => {
                let program = Rc::new(program);
                for case in group {
                    let finished = program.command().arg(case.to_string()).finish();
                    outcomes.insert(case, Outcome::Ran(program.clone(), finished));
                }
                continue;
            }
            Err(errors) => errors,
        };

        let (size, is_alone) = (group.len(), group.len() == 1);
        group.retain(|&case| {
            let is_own = |error: &&Diagnostic| {
                is_alone || error.place.as_ref().is_some_and(|it| it.file == file(case))
            };
            let own = Vec::from_iter(errors.iter().filter(is_own).cloned());
            let is_blameless = own.is_empty();
            if !is_blameless {
                outcomes.insert(case, Outcome::Refused(own));
            }
            is_blameless
        });
        // An error from the assembler or the linker points at no case, so halving has to find its cause.
        if group.len() == size {
            groups.push(group.split_off(size / 2));
        }
        groups.push(group);
    }
    outcomes.into_values().collect()
}

fn build(build: &Build) -> Result<Artifact, Vec<Diagnostic>> {
    let errors = |subcommand| {
        let mut diagnostics = build.diagnostics(subcommand);
        diagnostics.retain(|it| it.is_error);
        diagnostics
    };
    match errors("check") {
        found if found.is_empty() => build.try_build().map_err(|failure| {
            let found = errors("build");
            assert!(!found.is_empty(), "{failure}");
            found
        }),
        found => Err(found),
    }
}

/// A program that runs the case whose number is its argument.
fn program(cases: &[impl AsRef<str>], group: &[usize]) -> Package {
    let mut source = String::new();
    let mut arms = String::new();
    for case in group {
        source += &format!("pub mod case_{case};\n");
        arms += &format!("\"{case}\" => case_{case}::main(),\n");
    }
    source += &format!(
        "fn main() {{ match &*std::env::args().nth(1).unwrap() {{ {arms} _ => unreachable!() }} }}"
    );
    let add = |package: Package, &case: &usize| package.file(&file(case), cases[case].as_ref());
    group.iter().fold(Package::bin("batch", &source), add)
}

fn file(case: usize) -> String {
    format!("src/case_{case}.rs")
}
