//! What a test framework would ship: the set, a macro that adds to it, and a runner.

use std::panic;
use std::process::ExitCode;

#[derive(linkage::Describe)]
pub struct Test {
    pub path: &'static str,
    pub ignored: bool,
    pub run: fn(),
}

/// Every test in the program. The linker gathers them.
#[linkage::set]
pub static TESTS: linkage::Set<Test>;

/// Defines a test function and registers it.
macro_rules! test_case {
    (fn $name:ident() $body:block) => {
        $crate::harness::test_case!(ignored = false, fn $name() $body);
    };
    (ignored = $ignored:literal, fn $name:ident() $body:block) => {
        fn $name() $body

        linkage::submit!($crate::harness::TESTS, $crate::harness::Test {
            path: concat!(module_path!(), "::", stringify!($name)),
            ignored: $ignored,
            run: $name,
        });
    };
}
pub(crate) use test_case;

impl Test {
    /// The path without the crate's name.
    fn name(&self) -> &'static str {
        self.path
            .split_once("::")
            .map_or(self.path, |(_, name)| name)
    }
}

pub fn run(arguments: impl Iterator<Item = String>) -> ExitCode {
    let (mut list, mut ignored, mut filter) = (false, false, String::new());
    for argument in arguments {
        match argument.as_str() {
            "--list" => list = true,
            "--ignored" => ignored = true,
            option if option.starts_with('-') => {
                eprintln!(
                    "unknown option {option}\nusage: test_harness [--list] [--ignored] [FILTER]"
                );
                return ExitCode::from(2);
            }
            _ => filter = argument,
        }
    }

    let mut tests: Vec<&Test> = TESTS
        .iter()
        .filter(|test| test.ignored == ignored && test.name().contains(&filter))
        .collect();
    // A set promises no order.
    tests.sort_by_key(|test| test.name());

    if list {
        for test in tests {
            println!("{}", test.name());
        }
        return ExitCode::SUCCESS;
    }
    run_tests(&tests)
}

fn run_tests(tests: &[&Test]) -> ExitCode {
    let plural = if tests.len() == 1 { "" } else { "s" };
    println!("running {} test{plural}", tests.len());

    let mut failed = 0;
    for test in tests {
        let passed = panic::catch_unwind(test.run).is_ok();
        println!(
            "test {} ... {}",
            test.name(),
            if passed { "ok" } else { "FAILED" }
        );
        failed += usize::from(!passed);
    }

    let (passed, left_out) = (tests.len() - failed, TESTS.len() - tests.len());
    println!("{passed} passed, {failed} failed, {left_out} left out");
    if failed == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
