//! `linkage check`.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use linkage_inspect::check::{self, Report};

use super::input;
use crate::output::Output;
use crate::output::outcome::{About, Outcome, Status};
use crate::views::findings;

/// Find what crates registered but a binary lacks, and keys that a map holds twice
///
/// Without FILE, this builds with cargo and checks every program and library that it links. It finds the
/// dependencies that rustc never loaded because no code names them.
#[derive(Args)]
#[command(after_help = "\
Examples:
  linkage check
  linkage check -- --release --workspace --all-targets
  linkage check build/server --archive target/release/libplugins.a --json

Exit status: 0 if all is well, 1 for findings, 2 for an error.")]
pub struct Check {
    /// A program or shared library that is already linked
    #[arg(conflicts_with = "cargo_build_args")]
    file: Option<PathBuf>,
    /// A static library that FILE was linked with; may be repeated
    #[arg(long, value_name = "LIB.a", requires = "file")]
    archive: Vec<PathBuf>,
    /// The part of a fat Mach-O FILE to read, such as arm64
    #[arg(long, value_name = "NAME", requires = "file")]
    arch: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Arguments for `cargo build`
    #[arg(last = true, conflicts_with_all = ["archive", "arch"])]
    cargo_build_args: Vec<OsString>,
}

impl Check {
    pub fn run(self, output: &mut Output) -> Outcome {
        let reports = match &self.file {
            Some(file) => {
                let image = input::open(file, self.arch.as_deref())?;
                vec![check::check_file(file, &image, &self.archive)?]
            }
            None => {
                let wrapper = env::current_exe().about("cannot find this program")?;
                check::check_build(&wrapper, &self.cargo_build_args)?
            }
        };
        match self.json {
            true => output.json(&Vec::from_iter(reports.iter().map(findings::Json)))?,
            false => reports
                .iter()
                .try_for_each(|report| findings::write(output, report))?,
        }
        Ok(match reports.iter().all(Report::is_clean) {
            true => Status::Clean,
            false => Status::Findings,
        })
    }
}
