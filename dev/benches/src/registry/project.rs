//! A package that holds one registry and can time itself.

use anyhow::Result;

use crate::contender::Contender;
use crate::package::{Package, probe_dependency};

pub struct Project {
    pub contender: Contender,
    pub entries: u32,
    pub package: Package,
}

impl Project {
    pub fn write(contender: Contender, entries: u32) -> Result<Self> {
        let dependencies = format!("{}\n{}", contender.dependency(), probe_dependency());
        // The count is padded, so that the length of the name does not change the size of the program.
        let name = format!("probed_{contender:?}_{entries:05}");
        Ok(Self {
            contender,
            entries,
            package: Package::write(&name, &dependencies, contender.probed_program(entries))?,
        })
    }
}
