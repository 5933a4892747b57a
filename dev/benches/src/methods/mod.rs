//! Each method of the collections, beside the best alternative that is built at run time.

use std::process::Command;

use anyhow::{Context, Result};
use clap::value_parser;

use crate::measure;
use crate::package::{Package, linkage_dependency, peer_dependency, probe_dependency};
use crate::source::{Source, lines};
use crate::table::Table;

#[derive(clap::Args)]
pub struct Options {
    /// How many entries each collection has. 20,000 take several minutes to build.
    #[arg(default_values_t = [10, 1_000], value_parser = value_parser!(u32).range(2..100_000))]
    sizes: Vec<u32>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut rows = Vec::<Vec<String>>::new();
    for &size in &options.sizes {
        eprintln!("{size} entries");
        let dependencies = [
            linkage_dependency() + "\nlinkage-attr.features = ['std']",
            probe_dependency(),
            peer_dependency("foldhash"),
            peer_dependency("rustc-hash"),
        ];
        let program = Package::write(
            &format!("methods_{size}"),
            &dependencies.join("\n"),
            program(size),
        )?
        .release()?;
        for (index, line) in measure::run(&mut Command::new(program))?
            .stdout
            .lines()
            .enumerate()
        {
            let (task, times) = line
                .split_once('\t')
                .context("a line has a task and its times")?;
            if rows.len() == index {
                rows.push(task.split(" against ").map(str::to_owned).collect());
            }
            let times = times
                .split('\t')
                .map(str::parse)
                .collect::<Result<Vec<f64>, _>>()?;
            rows[index].push(match times[1..].iter().copied().reduce(f64::min) {
                Some(best) => format!("{:.1} ns, {:.2}", times[0], times[0] / best),
                None => format!("{:.1} ns", times[0]),
            });
        }
    }
    let sizes = options.sizes.iter().map(|size| format!("{size} entries"));
    let mut table = Table::new(
        ["Method", "Against"]
            .map(str::to_owned)
            .into_iter()
            .chain(sizes),
    );
    rows.into_iter().for_each(|row| table.row(row));
    print!("{table}");
    Ok(())
}

/// Each key's text is as `program.rs` makes it at run time.
fn program(size: u32) -> Source {
    let entries = |id: u32| {
        let (short, long) = (
            format!("cmd{id}"),
            format!("/api/v2/organisations/projects/{id}/members"),
        );
        format!(
            "submit!(SHORT, {id}, key = {short:?}); submit!(LONG, {id}, key = {long:?}); submit!(STRIDED, {id}, key = {});\n\
             submit!(PLAIN, {id}); submit!(SORTED, {id}, order = {}); submit!(Route({id}), key = {short:?});",
            u64::from(id) * 4096,
            id * 7919 % 101,
        )
    };
    Source::spread(size, |ids| {
        "use crate::*;\n".to_owned() + &lines(ids, entries)
    })
    .with(include_str!("program.rs.in"))
}
