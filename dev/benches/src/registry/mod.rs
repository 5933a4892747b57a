//! One registry of commands, written by hand, with linkage and with its peers.

mod figures;
mod project;
mod ratios;

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use clap::{ValueEnum, value_parser};

use crate::contender::Contender;
use crate::measure;
use figures::{Figure, Figures};
use project::Project;

#[derive(clap::Args)]
pub struct Options {
    /// What to measure. The default is all but scattered-collect, which takes by far the longest to build.
    features: Vec<Feature>,
    /// How many entries each registry has.
    #[arg(long, default_value_t = 2_000, value_parser = value_parser!(u32).range(2..100_000))]
    entries: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Feature {
    Set,
    Collect,
    Ordered,
    ScatteredCollect,
}

impl Feature {
    fn has(self, contender: Contender) -> bool {
        use Contender::*;
        match self {
            Self::Set => matches!(contender, ByHand | Set(_) | Linkme | LinkSection),
            Self::Collect => matches!(contender, Collect(_) | Inventory(_) | Sections(_)),
            Self::Ordered => matches!(contender, OrderedSet(_) | Map(_) | HashMap),
            Self::ScatteredCollect => contender == ScatteredMap,
        }
    }
}

/// The contenders take turns, so that a busy moment spoils no figure in every run.
pub fn run(options: &Options) -> Result<()> {
    const RUNS: usize = 60;

    let (projects, mut figures, mut programs) =
        (projects(options)?, Figures::default(), Vec::new());
    for project in &projects {
        eprintln!("release build: {}", project.contender);
        programs.push(project.package.release()?);
        cost_per_entry(project, &mut figures)?;
    }
    for _ in 0..RUNS {
        for (project, program) in projects.iter().zip(&programs) {
            time_tasks(project, program, &mut figures)?;
        }
    }
    print!("{}", ratios::table(&figures));
    print!("\n{}", figures.table(options.entries));
    Ok(())
}

fn projects(options: &Options) -> Result<Vec<Project>> {
    Contender::ALL
        .into_iter()
        .filter(|&contender| match &options.features[..] {
            [] => !Feature::ScatteredCollect.has(contender),
            features => features.iter().any(|feature| feature.has(contender)),
        })
        .map(|contender| Project::write(contender, options.entries))
        .collect()
}

/// Has `program` time each task that applies to it, in a new process.
fn time_tasks(project: &Project, program: &Path, figures: &mut Figures) -> Result<()> {
    let contender = project.contender;
    let tasks = [
        (Figure::Walk, "walk", true),
        (Figure::LookUp, "look-up", contender.is_map()),
        (Figure::FirstWalk, "first-walk", contender.is_lazy()),
        (
            Figure::FirstLookUp,
            "first-look-up",
            contender.is_lazy() && contender.is_map(),
        ),
    ];
    for (figure, task, _) in tasks.into_iter().filter(|&(.., applies)| applies) {
        let printed = measure::run(Command::new(program).arg(task))?.stdout;
        figures.record(figure, contender, printed.trim().parse()?);
    }
    Ok(())
}

/// What each entry adds to a program that has one, to the nearest whole unit.
fn cost_per_entry(project: &Project, figures: &mut Figures) -> Result<()> {
    let one = Project::write(project.contender, 1)?.package.release()?;
    let many = project.package.release()?;
    let mut record = |figure, measure: fn(&Path) -> Result<u64>| {
        let added = measure(&many)? as f64 - measure(&one)? as f64;
        let each = added / f64::from(project.entries - 1);
        figures.record(figure, project.contender, each.round());
        Ok(())
    };
    record(Figure::Bytes, stripped_size)?;
    record(Figure::Instructions, measure::instructions_before_main)
}

fn stripped_size(program: &Path) -> Result<u64> {
    let folder = tempfile::tempdir()?;
    let stripped = folder.path().join("stripped");
    measure::run(Command::new("strip").arg("-o").arg(&stripped).arg(program))?;
    Ok(fs::metadata(stripped)?.len())
}
