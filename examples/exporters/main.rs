//! Plugins that are trait objects, which a framework's own attribute registers.
//!
//! `cargo run --example exporters` runs them all, and `-- Csv` runs one.

mod framework;

use framework::{Exporter, exporter};

#[exporter]
struct Lines;

impl Exporter for Lines {
    fn export(&self, cells: &[&str]) -> String {
        cells.join("\n")
    }
}

#[exporter]
struct Csv;

impl Exporter for Csv {
    fn export(&self, cells: &[&str]) -> String {
        cells.join(",")
    }
}

fn main() {
    let plugins = match std::env::args().nth(1) {
        Some(name) => vec![framework::find(&name).expect("no exporter has that name")],
        None => framework::all().collect(),
    };
    for plugin in plugins {
        println!(
            "{}: {}",
            plugin.name,
            plugin.exporter.export(&["1", "2", "3"])
        );
    }
}
