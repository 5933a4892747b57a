//! `linkage dump`.

use std::path::PathBuf;

use clap::Args;
use linkage_inspect::Image;

use crate::input;
use crate::outcome::{About, Failure, Outcome, Status};
use crate::output::Output;
use crate::views::{entries, section};

/// Print the entries of a set, or the bytes and pointers of any section
#[derive(Args)]
#[command(after_help = "\
Examples:
  linkage dump target/debug/app TESTS
  linkage dump firmware.elf shell::COMMANDS --json | jq -r '.[].key'
  linkage dump libc_plugin.so --section .init_array")]
pub struct Dump {
    /// A program, shared library or firmware file
    file: PathBuf,
    /// The set's path, or an unambiguous tail of it
    #[arg(required_unless_present = "section")]
    set: Option<String>,
    /// Print this section instead of a set
    #[arg(long, value_name = "NAME", conflicts_with = "set")]
    section: Option<String>,
    /// The part of a fat Mach-O file to read, such as arm64
    #[arg(long, value_name = "NAME")]
    arch: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Dump {
    pub fn run(self, output: &mut Output) -> Outcome {
        let image = input::open(&self.file, self.arch.as_deref())?;
        if let Some(name) = &self.set {
            self.dump_set(output, &image, name)?;
        } else if let Some(name) = &self.section {
            self.dump_section(output, &image, name)?;
        }
        Ok(Status::Clean)
    }

    fn dump_set(&self, output: &mut Output, image: &Image, name: &str) -> Result<(), Failure> {
        let file = self.file.display();
        let catalog = image.catalog().about(&file)?;
        let set = catalog.find(name).about(&file)?;
        let contents = set.contents(image).about(&file)?;
        entries::hint_at_describe(set);
        match self.json {
            true => Ok(output.json(&entries::Json::new(set, &contents).about(&file)?)?),
            false => entries::Rows::new(set, &contents)
                .about(&file)?
                .write(output),
        }
    }

    fn dump_section(&self, output: &mut Output, image: &Image, name: &str) -> Result<(), Failure> {
        let sections = image.dump_section(name).about(self.file.display())?;
        match self.json {
            true => output.json(&Vec::from_iter(sections.iter().map(section::Json)))?,
            false => sections
                .iter()
                .try_for_each(|each| section::write(output, name, each))?,
        }
        Ok(())
    }
}
