//! One registry of commands, written by hand, with linkage and with its peers.

mod figures;
mod goals;
mod project;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use clap::{ValueEnum, value_parser};

use crate::contender::Contender;
use crate::measure;
use figures::{Figure, Figures};
use project::Project;

#[derive(clap::Args)]
pub struct Options {
    /// What to measure.
    #[arg(default_values = ["build-time", "run-time"])]
    parts: Vec<Part>,
    /// How many entries each registry has.
    #[arg(long, default_value_t = 2_000, value_parser = value_parser!(u32).range(2..100_000))]
    entries: u32,
    /// Leave out scattered-collect, which takes by far the longest to build.
    #[arg(long)]
    quick: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// A dev build of the entries.
    BuildTime,
    /// The size and speed of release builds. Needs valgrind and strip.
    RunTime,
}

/// Measures each figure of one part once more.
type Round<'a> = Box<dyn FnMut(&mut Figures) -> Result<()> + 'a>;

/// Parts and contenders take turns, so that a busy few minutes spoil no figure in every round.
pub fn run(options: &Options) -> Result<()> {
    const ROUNDS: usize = 5;

    let projects = projects(options)?;
    let (mut figures, mut rounds) = (Figures::default(), Vec::new());
    for part in &options.parts {
        rounds.push(match part {
            Part::BuildTime => build_time(&projects)?,
            Part::RunTime => run_time(&projects, &mut figures)?,
        });
    }
    for _ in 0..ROUNDS {
        for round in &mut rounds {
            round(&mut figures)?;
        }
    }
    print!("{}", goals::table(&figures));
    print!("\n{}", figures.table(options.entries));
    Ok(())
}

fn projects(options: &Options) -> Result<Vec<Project>> {
    Contender::ALL
        .into_iter()
        .filter(|&contender| !(options.quick && contender == Contender::ScatteredMap))
        .map(|contender| Project::write(contender, options.entries))
        .collect()
}

fn progress(task: &str, project: &Project) {
    eprintln!("{task}: {} ({})", project.contender, project.entries);
}

fn build_time(projects: &[Project]) -> Result<Round<'_>> {
    const ENOUGH: Duration = Duration::from_secs(60);

    for project in projects {
        progress("dependencies", project);
        Project::write(project.contender, 1)?.package.prepare()?;
    }
    let mut spent = vec![Duration::ZERO; projects.len()];
    Ok(Box::new(move |figures| {
        for (project, spent) in projects.iter().zip(&mut spent) {
            if *spent < ENOUGH {
                progress("compile", project);
                let cpu = project.package.compile()?.cpu;
                figures.record(Figure::Compile, project.contender, cpu.as_secs_f64());
                *spent += cpu;
            }
        }
        Ok(())
    }))
}

fn run_time<'a>(projects: &'a [Project], figures: &mut Figures) -> Result<Round<'a>> {
    const RUNS_PER_ROUND: usize = 20;

    let mut programs = Vec::new();
    for project in projects {
        progress("release build", project);
        programs.push(project.package.release()?);
        cost_per_entry(project, figures)?;
    }
    Ok(Box::new(move |figures| {
        eprintln!("timing");
        for _ in 0..RUNS_PER_ROUND {
            for (project, program) in projects.iter().zip(&programs) {
                time_tasks(project, program, figures)?;
            }
        }
        Ok(())
    }))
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
