//! `linkage dump`.

use std::path::PathBuf;

use clap::Args;

use super::input::{self, Input};
use crate::output::Output;
use crate::output::outcome::{About, Failure, Outcome, Status};
use crate::views::{entries, process, section};

/// Print the entries of a set and where each came from, or the bytes and pointers of any section
#[derive(Args)]
#[command(override_usage = "\
linkage dump [OPTIONS] [FILE] <SET>
       linkage dump [OPTIONS] [FILE] --section <NAME>
       linkage dump [OPTIONS] --pid <N> <SET>")]
#[command(after_help = "\
Examples:
  linkage dump target/debug/app TESTS
  linkage dump --bin app --release PLUGINS
  linkage dump firmware.elf shell::COMMANDS --json | jq -r '.[].key'
  linkage dump libc_plugin.so --section .init_array
  linkage dump --pid $(pidof server) COUNTERS")]
pub struct Dump {
    /// A program, shared library or firmware file
    file: Option<PathBuf>,
    /// The set's path, or an unambiguous tail of it
    set: Option<String>,
    /// Print this section instead of a set
    #[arg(long, value_name = "NAME", conflicts_with = "set")]
    section: Option<String>,
    /// Read this running Linux process instead of a file, without stopping it
    #[arg(long, value_name = "N", conflicts_with_all = ["section", "arch", "Build"])]
    pid: Option<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Say in the JSON too where each entry came from
    #[arg(long, conflicts_with = "section")]
    origins: bool,
    #[command(flatten)]
    input: Input,
}

impl Dump {
    pub fn run(self, output: &mut Output) -> Outcome {
        if let Some(name) = &self.section {
            let (image, file) = self.input.open(self.file)?;
            let sections = image.dump_section(name).about(file)?;
            match self.json {
                true => output.json(&Vec::from_iter(sections.iter().map(section::Json::from)))?,
                false => sections
                    .iter()
                    .try_for_each(|each| section::write(output, name, each))?,
            }
            return Ok(Status::Clean);
        }
        let form = match self.json {
            true => entries::Form::Json {
                with_origins: self.origins,
            },
            false => entries::Form::Table,
        };
        match (self.pid, input::file_and_set("dump", self.file, self.set)) {
            (Some(id), Ok((None, set))) => process::dump(output, id, &set, form)?,
            (Some(_), _) => {
                return Err(Failure::new(
                    "`--pid` takes a set and no file, as in `linkage dump --pid 4711 COUNTERS`",
                ));
            }
            (None, operands) => {
                let (file, name) = operands?;
                let (image, file) = self.input.open(file)?;
                let catalog = image.catalog().about(&file)?;
                let set = catalog.find(&name).about(&file)?;
                let contents = set.contents(&image).about(&file)?;
                let entries = entries::Checked::new(set, &contents, form).about(&file)?;
                entries.remark_on_gaps();
                match form {
                    entries::Form::Json { .. } => output.json(&entries::Json(&[entries]))?,
                    entries::Form::Table => entries.write_table(output)?,
                }
            }
        }
        Ok(Status::Clean)
    }
}
