//! The benchmarks behind `docs/performance.md`. Each prints its Markdown tables, and its progress on
//! standard error.

mod compile;
mod contender;
mod flash;
mod inspect;
mod machine;
mod measure;
mod package;
mod ratio;
mod registry;
mod source;
mod stub;
mod table;

use std::path::Path;

use clap::Parser;

/// Measures linkage, and prints the tables of docs/performance.md.
#[derive(Parser)]
#[command(bin_name = "cargo benchmark")]
enum Benchmark {
    /// Times dev builds with linkage's macros and with its peers'.
    Compile(compile::Options),
    /// Builds one registry by hand, with linkage and with its peers, and compares them.
    Registry(registry::Options),
    /// Builds the interrupt example with linkage and on cortex-m-rt, and compares their flash images.
    Flash,
    /// Dumps a large set as JSON, beside llvm-readelf. Needs GNU time.
    Inspect,
    /// Stubs libLLVM, beside llvm-ifs. Needs GNU time.
    Stub,
}

fn main() -> anyhow::Result<()> {
    let benchmark = Benchmark::parse();
    println!("{}\n", machine::describe()?);
    match benchmark {
        Benchmark::Compile(options) => compile::run(&options),
        Benchmark::Registry(options) => registry::run(&options),
        Benchmark::Flash => flash::run(),
        Benchmark::Inspect => inspect::run(),
        Benchmark::Stub => stub::run(),
    }
}

/// The root of the checkout.
fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("the benchmarks lie inside the repository")
}
