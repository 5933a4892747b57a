//! `linkage list`.

use std::path::PathBuf;

use clap::Args;

use super::input::Input;
use crate::output::Output;
use crate::output::outcome::{About, Outcome, Status, remark};
use crate::views::inventory::Inventory;
use crate::views::process;

/// List a binary's sets, its init and fini functions in running order, and its weak defaults
#[derive(Args)]
#[command(after_help = "\
Examples:
  linkage list target/debug/app
  linkage list --example demo --release
  linkage list firmware.elf --json | jq -r '.init[].path'
  linkage list --pid $(pidof server)")]
pub struct List {
    /// A program, shared library or firmware file
    file: Option<PathBuf>,
    /// Read this running Linux process instead of a file, without stopping it
    #[arg(long, value_name = "N", conflicts_with_all = ["file", "arch", "Build"])]
    pid: Option<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

impl List {
    pub fn run(self, output: &mut Output) -> Outcome {
        if let Some(id) = self.pid {
            process::list(output, id, self.json)?;
            return Ok(Status::Clean);
        }
        let (image, name) = self.input.open(self.file)?;
        let catalog = image.catalog().about(&name)?;
        let replaceables = image.replaceables().about(&name)?;
        let inventory = Inventory::new(&image, &catalog, replaceables).about(&name)?;
        if inventory.is_empty() {
            remark(
                "note",
                format_args!(
                    "{name}: the binary has no linkage sets, init or fini functions, or weak defaults"
                ),
            );
        }
        inventory.remark_on_gaps();
        match self.json {
            true => output.json(&inventory.json(None))?,
            false => inventory.write(output)?,
        }
        Ok(Status::Clean)
    }
}
