//! `linkage dump`.

use std::path::{Path, PathBuf};

use clap::Args;
use linkage_inspect::Image;

use super::input;
use crate::output::Output;
use crate::output::outcome::{About, Failure, Outcome, Status};
use crate::views::{entries, process, section};

/// Print the entries of a set, or the bytes and pointers of any section
#[derive(Args)]
#[command(override_usage = "\
linkage dump [OPTIONS] <FILE> <SET>
       linkage dump [OPTIONS] <FILE> --section <NAME>
       linkage dump [OPTIONS] --pid <N> <SET>")]
#[command(after_help = "\
Examples:
  linkage dump target/debug/app TESTS
  linkage dump firmware.elf shell::COMMANDS --json | jq -r '.[].key'
  linkage dump libc_plugin.so --section .init_array
  linkage dump --pid $(pidof server) COUNTERS")]
pub struct Dump {
    /// A program, shared library or firmware file
    #[arg(required_unless_present = "pid")]
    file: Option<PathBuf>,
    /// The set's path, or an unambiguous tail of it
    #[arg(required_unless_present_any = ["section", "pid"])]
    set: Option<String>,
    /// Print this section instead of a set
    #[arg(long, value_name = "NAME", conflicts_with = "set")]
    section: Option<String>,
    /// Read this running Linux process instead of a file, without stopping it
    #[arg(long, value_name = "N", conflicts_with_all = ["section", "arch"])]
    pid: Option<u32>,
    /// The part of a fat Mach-O file to read, such as arm64
    #[arg(long, value_name = "NAME")]
    arch: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Dump {
    pub fn run(self, output: &mut Output) -> Outcome {
        if let Some(id) = self.pid {
            // With `--pid` the set is the first positional argument, which clap stores in `file`.
            let (Some(set), None) = (&self.file, &self.set) else {
                return Err(Failure::new(
                    "`--pid` takes a set and no file, as in `linkage dump --pid 4711 COUNTERS`",
                ));
            };
            process::dump(output, id, &set.to_string_lossy(), self.json)?;
            return Ok(Status::Clean);
        }
        let image = input::open(self.file(), self.arch.as_deref())?;
        if let Some(name) = &self.set {
            self.dump_set(output, &image, name)?;
        } else if let Some(name) = &self.section {
            self.dump_section(output, &image, name)?;
        }
        Ok(Status::Clean)
    }

    fn file(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new(""))
    }

    fn dump_set(&self, output: &mut Output, image: &Image, name: &str) -> Result<(), Failure> {
        let file = self.file().display();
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
        let sections = image.dump_section(name).about(self.file().display())?;
        match self.json {
            true => output.json(&Vec::from_iter(sections.iter().map(section::Json)))?,
            false => sections
                .iter()
                .try_for_each(|each| section::write(output, name, each))?,
        }
        Ok(())
    }
}
