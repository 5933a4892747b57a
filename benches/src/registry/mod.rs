//! One registry of commands, written by hand, with linkage and with its peers.

mod contender;
mod figures;
mod goals;
mod project;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;

use crate::measure;
use contender::{Contender, Spelling};
use figures::{Figure, Figures};
use project::Project;

const SMALL: u32 = 2_000;
const LARGE: u32 = 20_000;

#[derive(clap::Args)]
pub struct Options {
    /// What to measure.
    #[arg(default_values = ["compile", "cold-build", "run-time"])]
    parts: Vec<Part>,
    /// Which registries to build.
    #[arg(long, default_value = "full")]
    scope: Scope,
}

#[derive(Clone, Copy, ValueEnum)]
enum Scope {
    /// Those of 2,000 entries, except scattered-collect's.
    Quick,
    /// All, except those of 20,000 entries that take minutes: link-section's and scattered-collect's.
    Full,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// A dev build of the entries.
    Compile,
    /// A dev build of one entry and all dependencies.
    ColdBuild,
    /// The size and speed of release builds. Needs valgrind and strip.
    RunTime,
}

pub fn run(options: &Options) -> Result<()> {
    let mut figures = Figures::default();
    for part in &options.parts {
        match part {
            Part::Compile => compile(&projects(options.scope)?, &mut figures)?,
            Part::ColdBuild => cold_build(&mut figures)?,
            Part::RunTime => run_time(&projects(options.scope)?, &mut figures)?,
        }
    }
    print!("{}", goals::table(&figures));
    for table in [SMALL, LARGE, 1]
        .into_iter()
        .filter_map(|entries| figures.table(entries))
    {
        print!("\n{table}");
    }
    Ok(())
}

fn projects(scope: Scope) -> Result<Vec<Project>> {
    let mut projects = Vec::new();
    for contender in Contender::ALL {
        let sizes: &[u32] = match (scope, contender) {
            (Scope::Quick, Contender::ScatteredMap) => &[],
            (Scope::Quick, _) | (_, Contender::ScatteredMap | Contender::LinkSection) => &[SMALL],
            (Scope::Full, _) => &[SMALL, LARGE],
        };
        for &entries in sizes {
            projects.push(Project::probed(contender, entries)?);
        }
    }
    Ok(projects)
}

fn progress(task: &str, project: &Project) {
    eprintln!("{task}: {} ({})", project.contender, project.entries);
}

/// Takes turns, so that a change in the machine's load hits every contender alike.
fn compile(projects: &[Project], figures: &mut Figures) -> Result<()> {
    const ROUNDS: usize = 5;
    const ENOUGH: Duration = Duration::from_secs(40);

    for project in projects.iter().filter(|project| project.entries == SMALL) {
        progress("dependencies", project);
        Project::probed(project.contender, 1)?.compile()?;
    }
    let mut spent = vec![Duration::ZERO; projects.len()];
    for _ in 0..ROUNDS {
        for (project, spent) in projects.iter().zip(&mut spent) {
            if *spent < ENOUGH {
                progress("compile", project);
                let cpu = project.compile()?.cpu;
                figures.record(
                    Figure::Compile,
                    project.contender,
                    project.entries,
                    cpu.as_secs_f64(),
                );
                *spent += cpu;
            }
        }
    }
    Ok(())
}

fn cold_build(figures: &mut Figures) -> Result<()> {
    const ROUNDS: usize = 5;
    use Contender::*;

    for _ in 0..ROUNDS {
        for contender in [ByHand, Set(Spelling::Entry), Linkme, Inventory, LinkSection] {
            let project = Project::smallest(contender)?;
            progress("cold build", &project);
            let run = project.build_cold()?;
            figures.record(Figure::ColdBuildCpu, contender, 1, run.cpu.as_secs_f64());
            figures.record(
                Figure::ColdBuildElapsed,
                contender,
                1,
                run.elapsed.as_secs_f64(),
            );
        }
    }
    Ok(())
}

fn run_time(projects: &[Project], figures: &mut Figures) -> Result<()> {
    const ROUNDS: usize = 100;

    let mut programs = Vec::new();
    for project in projects {
        progress("release build", project);
        programs.push(project.release()?);
        if project.entries == SMALL {
            cost_per_entry(project, figures)?;
        }
    }
    eprintln!("timing");
    for _ in 0..ROUNDS {
        for (
            &Project {
                contender, entries, ..
            },
            program,
        ) in projects.iter().zip(&programs)
        {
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
                figures.record(figure, contender, entries, printed.trim().parse()?);
            }
        }
    }
    Ok(())
}

/// What each entry adds to a program that has one, to the nearest whole unit.
fn cost_per_entry(project: &Project, figures: &mut Figures) -> Result<()> {
    let one = Project::probed(project.contender, 1)?.release()?;
    let many = project.release()?;
    let mut record = |figure, measure: fn(&Path) -> Result<u64>| {
        let added = measure(&many)? as f64 - measure(&one)? as f64;
        let each = added / f64::from(project.entries - 1);
        figures.record(figure, project.contender, project.entries, each.round());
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
