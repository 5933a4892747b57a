//! A small test harness. Any module registers tests, and no list of them is kept anywhere.
//!
//! ```text
//! cargo run --example test_harness                  runs the tests
//! cargo run --example test_harness -- text          runs those whose name contains "text"
//! cargo run --example test_harness -- --list        names them
//! cargo run --example test_harness -- --ignored     runs the ignored one, which fails
//! ```

mod arithmetic;
mod harness;
mod text;

fn main() -> std::process::ExitCode {
    harness::run(std::env::args().skip(1))
}
