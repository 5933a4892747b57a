//! `linkage layout`.

use std::path::PathBuf;

use clap::Args;
use linkage_inspect::layout::Layout;

use super::input::{self, Input};
use crate::output::Output;
use crate::output::outcome::{About, Outcome, Status};
use crate::views::{entries, layout};

/// Draw the fields and padding of a set's element, and of the types in it
#[derive(Args)]
#[command(override_usage = "linkage layout [OPTIONS] [FILE] <SET>")]
#[command(after_help = "\
Examples:
  linkage layout firmware.elf COMMANDS
  linkage layout --bin app TESTS --json | jq '.[0].size'")]
pub struct Draw {
    /// A program, shared library or firmware file
    file: Option<PathBuf>,
    /// The set's path, or an unambiguous tail of it
    set: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

impl Draw {
    pub fn run(self, output: &mut Output) -> Outcome {
        let (file, name) = input::file_and_set("layout", self.file, self.set)?;
        let (image, file) = self.input.open(file)?;
        let catalog = image.catalog().about(&file)?;
        let set = catalog.find(&name).about(&file)?;
        let layouts = Layout::of_set(&image, set).about(&file)?;
        entries::hint_at_describe(set);
        match self.json {
            true => output.json(&Vec::from_iter(layouts.iter().map(layout::Json::from)))?,
            false => layout::write(output, &layouts)?,
        }
        Ok(Status::Clean)
    }
}
