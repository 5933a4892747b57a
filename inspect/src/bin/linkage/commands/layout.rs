//! `linkage layout`.

use std::path::PathBuf;

use clap::Args;
use linkage_inspect::layout::Layout;

use super::input;
use crate::output::Output;
use crate::output::outcome::{About, Outcome, Status};
use crate::views::{entries, layout};

/// Draw the fields and padding of a set's element, and of the types in it
#[derive(Args)]
#[command(after_help = "\
Examples:
  linkage layout firmware.elf COMMANDS
  linkage layout target/debug/app TESTS --json | jq '.[0].size'")]
pub struct Draw {
    /// A program, shared library or firmware file
    file: PathBuf,
    /// The set's path, or an unambiguous tail of it
    set: String,
    /// The part of a fat Mach-O file to read, such as arm64
    #[arg(long, value_name = "NAME")]
    arch: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Draw {
    pub fn run(self, output: &mut Output) -> Outcome {
        let file = self.file.display();
        let image = input::open(&self.file, self.arch.as_deref())?;
        let catalog = image.catalog().about(&file)?;
        let set = catalog.find(&self.set).about(&file)?;
        let layouts = Layout::of_set(&image, set).about(&file)?;
        entries::hint_at_describe(set);
        match self.json {
            true => output.json(&Vec::from_iter(layouts.iter().map(layout::json)))?,
            false => layout::write(output, &layouts)?,
        }
        Ok(Status::Clean)
    }
}
