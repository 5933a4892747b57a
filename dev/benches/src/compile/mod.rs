//! The time of a dev build with linkage's macros, as a ratio to the same program with a peer's.

mod programs;
mod rows;

use std::time::Duration;

use anyhow::{Context, Result};
use clap::{ValueEnum, value_parser};

use crate::contender::Contender;
use crate::package::Package;
use crate::table::Table;
use programs::Program;
use rows::{Row, Start};

#[derive(clap::Args)]
pub struct Options {
    /// What to measure. The default is all.
    rows: Vec<Row>,
    /// How often to build each program. Its least time counts.
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
}

/// A program, and the least times that its build has taken, since noise only ever adds.
struct Timed {
    label: String,
    package: Package,
    registry: Option<Contender>,
    cpu: Duration,
    elapsed: Duration,
}

pub fn run(options: &Options) -> Result<()> {
    let mut table = Table::new(["Dev build of", "With", "Measured", "Against", "Ratio"]);
    for &row in if options.rows.is_empty() {
        Row::value_variants()
    } else {
        &options.rows
    } {
        compare(row, options.rounds, &mut table)?;
    }
    print!("{table}");
    Ok(())
}

/// Times one row's programs, and adds a line to `table` for each of ours.
fn compare(row: Row, rounds: u32, table: &mut Table) -> Result<()> {
    let comparison = row.comparison();
    let (title, start) = (comparison.title, comparison.start);
    eprintln!("{title}: dependencies");
    let prepare = |programs: Vec<Program>| -> Result<Vec<Timed>> {
        let timed = programs.into_iter().map(|one| Timed::prepare(row, one));
        timed.collect()
    };
    let (mut ours, mut peers) = (prepare(comparison.ours)?, prepare(comparison.peers)?);

    // The programs take turns, so that a busy moment does not spoil every build of one of them.
    for round in 0..rounds {
        for timed in ours.iter_mut().chain(&mut peers) {
            let cpu = timed.build(start, round)?;
            eprintln!("{title}: {}, {cpu:.2?}", timed.label);
        }
    }

    let mut add_lines = |title: &str, time: fn(&Timed) -> Duration| -> Result<()> {
        let best = peers.iter().min_by_key(|peer| time(peer));
        let best = best.context("the row has no peer")?;
        for timed in &ours {
            let (measured, against) = (time(timed).as_secs_f64(), time(best).as_secs_f64());
            table.row([
                title.to_owned(),
                timed.label.clone(),
                format!("{measured:.2} s"),
                format!("{}, {against:.2} s", best.label),
                format!("{:.2}", measured / against),
            ]);
        }
        Ok(())
    };
    add_lines(title, |timed| timed.cpu)?;
    if start == Start::Cold {
        // Cargo builds dependencies side by side, so CPU time does not tell how long the user waits.
        add_lines(&format!("{title}, elapsed"), |timed| timed.elapsed)?;
    }
    Ok(())
}

impl Timed {
    fn prepare(row: Row, program: Program) -> Result<Self> {
        let name = format!("{row:?}_{}", program.label);
        let package = Package::write(&name, &program.dependency, program.source)?;
        package.prepare()?;
        Ok(Self {
            label: program.label,
            package,
            registry: program.registry,
            cpu: Duration::MAX,
            elapsed: Duration::MAX,
        })
    }

    /// Builds the program once more, and returns the CPU time of that build.
    fn build(&mut self, start: Start, round: u32) -> Result<Duration> {
        let run = match (start, self.registry) {
            (Start::Cold, _) => self.package.build_cold()?,
            (Start::Incremental, Some(registry)) => {
                self.package.rebuild(&registry.entry(50_000 + round))?
            }
            _ => self.package.compile()?,
        };
        self.cpu = self.cpu.min(run.cpu);
        self.elapsed = self.elapsed.min(run.elapsed);
        Ok(run.cpu)
    }
}
