//! The benchmarks behind `docs/performance.md`. Each prints its Markdown tables, and its progress on
//! standard error.

mod machine;
mod measure;
mod registry;
mod table;

use std::path::Path;

use clap::Parser;

/// Measures linkage, and prints the tables of docs/performance.md.
#[derive(Parser)]
#[command(bin_name = "cargo benchmark")]
enum Benchmark {
    /// Builds one registry by hand, with linkage and with its peers, and compares them.
    Registry(registry::Options),
}

fn main() -> anyhow::Result<()> {
    let benchmark = Benchmark::parse();
    println!("{}\n", machine::describe()?);
    match benchmark {
        Benchmark::Registry(options) => registry::run(&options),
    }
}

/// The root of the checkout.
fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("the benchmarks lie inside the repository")
}
