//! A program that calls `linkage_inspect` where a user of the command would run a subcommand.

use std::path::PathBuf;

use anyhow::Result;

use crate::package::Package;
use crate::repository;
use crate::source::Source;

/// It takes the command's arguments.
pub fn build() -> Result<PathBuf> {
    let dependency = format!(
        "linkage-inspect.path = '{}'\nmemmap2 = '0.9'",
        repository().join("inspect").display()
    );
    let source = Source {
        main: include_str!("program.rs.in").to_owned(),
        modules: Vec::new(),
    };
    Package::write("library", &dependency, source)?.release()
}
