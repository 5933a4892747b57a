//! From bytes to an interface.

use object::FileKind;
use object::elf::ELFMAG;

use super::{elf, ifs};
use crate::error::fail;
use crate::interface::merge;
use crate::{Dialect, Error, Interface, Warning};

/// The contents of one file.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// What messages call it.
    pub name: &'a str,
    /// Its contents. Only a small part of a library is read, so mapping its file is faster than reading it.
    pub bytes: &'a [u8],
    /// The format that it must have, or `None` for either.
    pub format: Option<InputFormat>,
}

/// A format that interfaces are read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputFormat {
    /// IFS text.
    Ifs,
    /// An ELF shared object, or a stub of one.
    Elf,
}

impl<'a> Input<'a> {
    /// The format that its first bytes suggest.
    pub fn apparent_format(&self) -> InputFormat {
        if self.bytes.starts_with(&ELFMAG) {
            InputFormat::Elf
        } else {
            InputFormat::Ifs
        }
    }

    /// The interface as the file has it, neither sorted nor checked.
    fn parse(&self, warnings: &mut Vec<Warning>) -> Result<Interface<'a>, Error> {
        if self.bytes.is_empty() {
            fail!("the input is empty");
        }
        match (self.apparent_format(), self.format) {
            (InputFormat::Elf, Some(InputFormat::Ifs)) => {
                fail!("this is an ELF file, but the input format was given as IFS")
            }
            (InputFormat::Ifs, Some(InputFormat::Elf)) => {
                fail!("this is not an ELF file, but the input format was given as ELF")
            }
            (InputFormat::Elf, _) => elf::read(self.bytes),
            (InputFormat::Ifs, _) => {
                if let Ok(kind) = FileKind::parse(self.bytes) {
                    fail!("expected an ELF shared object or IFS text, but the format is {kind:?}");
                }
                ifs::read(self.name, self.bytes, warnings)
            }
        }
    }
}

impl<'a> Interface<'a> {
    /// Reads the inputs and merges them into one interface.
    ///
    /// # Errors
    ///
    /// If an input is malformed, or contradicts itself or another.
    pub fn read(
        inputs: &[Input<'a>],
        dialect: Dialect,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, Error> {
        let mut parts = Vec::new();
        for input in inputs {
            let interface = input.parse(warnings);
            parts.push(merge::Part {
                name: input.name,
                interface: interface.map_err(|error| error.within(input.name))?,
            });
        }
        merge::merge(parts, dialect, warnings)
    }
}
