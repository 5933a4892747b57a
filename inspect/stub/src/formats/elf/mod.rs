//! ELF shared objects: reading real ones, and writing stubs.

mod addresses;
mod layout;
mod placement;
mod read;
mod strings;
mod tables;
mod version_reader;
mod version_writer;
mod write;

use object::elf;

pub(super) use read::read;

/// The bit of `st_other` that marks a function with its own calling convention, on machines that have one.
fn variant_call_bit(machine: elf::Machine) -> u8 {
    match machine {
        elf::EM_AARCH64 => elf::STO_AARCH64_VARIANT_PCS.0,
        elf::EM_RISCV => elf::STO_RISCV_VARIANT_CC.0,
        _ => 0,
    }
}

fn damaged(what: impl std::fmt::Display) -> crate::Error {
    crate::Error::new(format_args!("damaged ELF file: {what}"))
}
