//! The benchmarks behind `docs/performance.md`. Each prints its Markdown tables, and its progress on
//! standard error.

mod compile;
mod contender;
mod flash;
mod inspect;
mod library;
mod machine;
mod measure;
mod methods;
mod package;
mod registry;
mod source;
mod stub;
mod table;
mod wasm;

use std::path::Path;

use clap::{CommandFactory, Parser};

/// Measures linkage, and prints the tables of docs/performance.md.
#[derive(Parser)]
#[command(bin_name = "cargo benchmark")]
enum Benchmark {
    /// Runs all the others, with their defaults.
    All,
    /// Times dev builds with linkage's macros and with its peers'.
    Compile(compile::Options),
    /// Builds one registry by hand, with linkage and with its peers, and compares them.
    Registry(registry::Options),
    /// Times each method of the collections, beside hash maps, trees and vectors.
    Methods(methods::Options),
    /// Builds a registry into a wasm module, beside inventory. Needs Node.
    Wasm,
    /// Builds firmware with each kind of table, and the interrupt example, and compares their sizes.
    Flash {
        /// Only the tables, and only on this core: Cortex-M3, Cortex-M0 or RISC-V.
        core: Option<String>,
    },
    /// Dumps a large set as JSON, beside llvm-readelf. Needs GNU time.
    Inspect,
    /// Stubs libLLVM, beside llvm-ifs. Needs GNU time.
    Stub,
}

fn main() -> anyhow::Result<()> {
    let benchmark = Benchmark::parse();
    println!("{}\n", machine::describe()?);
    run(benchmark)
}

fn run(benchmark: Benchmark) -> anyhow::Result<()> {
    match benchmark {
        Benchmark::All => Benchmark::command()
            .get_subcommands()
            .skip(1)
            .try_for_each(|each| {
                println!("\n## {}\n", each.get_name());
                run(Benchmark::parse_from(["", each.get_name()]))
            }),
        Benchmark::Methods(options) => methods::run(&options),
        Benchmark::Wasm => wasm::run(),
        Benchmark::Compile(options) => compile::run(&options),
        Benchmark::Registry(options) => registry::run(&options),
        Benchmark::Flash { core } => flash::run(core.as_deref()),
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
