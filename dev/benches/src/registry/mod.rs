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

/// Measures each figure of one part once more.
type Round<'a> = Box<dyn FnMut(&mut Figures) -> Result<()> + 'a>;

/// Parts and contenders take turns, so that a busy few minutes spoil no figure in every round.
pub fn run(options: &Options) -> Result<()> {
    const ROUNDS: usize = 5;

    let projects = projects(options.scope)?;
    let (mut figures, mut rounds) = (Figures::default(), Vec::new());
    for part in &options.parts {
        rounds.push(match part {
            Part::Compile => compile(&projects)?,
            Part::ColdBuild => Box::new(cold_build),
            Part::RunTime => run_time(&projects, &mut figures)?,
        });
    }
    for _ in 0..ROUNDS {
        for round in &mut rounds {
            round(&mut figures)?;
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

fn compile(projects: &[Project]) -> Result<Round<'_>> {
    const ENOUGH: Duration = Duration::from_secs(60);

    for project in projects.iter().filter(|project| project.entries == SMALL) {
        progress("dependencies", project);
        Project::probed(project.contender, 1)?.compile()?;
    }
    let mut spent = vec![Duration::ZERO; projects.len()];
    Ok(Box::new(move |figures| {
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
        Ok(())
    }))
}

fn cold_build(figures: &mut Figures) -> Result<()> {
    use Contender::*;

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
    Ok(())
}

fn run_time<'a>(projects: &'a [Project], figures: &mut Figures) -> Result<Round<'a>> {
    const RUNS_PER_ROUND: usize = 20;

    let mut programs = Vec::new();
    for project in projects {
        progress("release build", project);
        programs.push(project.release()?);
        if project.entries == SMALL {
            cost_per_entry(project, figures)?;
        }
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
        figures.record(figure, contender, project.entries, printed.trim().parse()?);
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
