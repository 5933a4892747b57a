//! `linkage check`.

use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use linkage_inspect::check::{self, Allowances, Report};

use super::input;
use crate::output::Output;
use crate::output::outcome::{About, Failure, Outcome, Status, remark};
use crate::views::findings;

/// Find what crates registered in vain, duplicate keys and overrides, and misplaced firmware
///
/// Without FILE, this builds with cargo and checks every program and library that it links. It finds the
/// dependencies that rustc never loaded, and those that register with another copy of a package. Each finding
/// prints the line that allows it in Cargo.toml.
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
    /// A static library that FILE was linked with; repeat it for each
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
            Some(file) => vec![self.check_file(file)?],
            None => self.check_build()?,
        };
        match self.json {
            true => output.json(&Vec::from_iter(reports.iter().map(findings::Json::from)))?,
            false => reports
                .iter()
                .try_for_each(|report| findings::write(output, report))?,
        }
        if reports.iter().all(Report::is_clean) {
            return Ok(Status::Clean);
        }
        output.flush()?;
        remark(
            "note",
            "to accept a finding, add what follows `allow:` to the list `allow = [ ]` under \
             [package.metadata.linkage] or [workspace.metadata.linkage] in Cargo.toml",
        );
        Ok(Status::Findings)
    }

    /// A file may come from any build system, so cargo is asked only if there is something to allow.
    fn check_file(&self, file: &Path) -> Result<Report, Failure> {
        let image = input::open(file, self.arch.as_deref())?;
        let mut report = check::check_file(file, &image, &self.archive)?;
        if !report.is_clean()
            && env::current_dir()?
                .ancestors()
                .any(|folder| folder.join("Cargo.toml").is_file())
        {
            Allowances::read(&[])?.apply(&mut report);
        }
        Ok(report)
    }

    fn check_build(&self) -> Result<Vec<Report>, Failure> {
        let mut allowances = Allowances::read(&self.cargo_build_args)?;
        let wrapper = env::current_exe().about("cannot find this program")?;
        let mut reports = check::check_build(&wrapper, &self.cargo_build_args)?;
        reports
            .iter_mut()
            .for_each(|report| allowances.apply(report));
        for (allowance, place) in allowances.unused() {
            remark(
                "warning",
                format_args!("{place}: `{allowance}` matches no finding"),
            );
        }
        Ok(reports)
    }
}
