//! Plain sets, with elements whose sizes and alignments tempt a linker to pad.

use core::fmt::{self, Formatter};
use core::sync::atomic::AtomicU32;

use linkage::{Describe, Set};

use crate::json::{Json, json_object};

#[derive(Debug, Describe)]
pub enum Bus {
    Memory,
    Spi,
    Usb,
}

impl Json for Bus {
    fn write(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, r#""{self:?}""#)
    }
}

/// Holds pointers, so its entries need relocations.
#[derive(Describe)]
pub struct Device {
    pub id: u16,
    pub name: &'static str,
    pub bus: Bus,
    pub registers: &'static [u32],
    pub alias: Option<&'static str>,
    pub removable: bool,
    pub offset: i16,
}
json_object!(Device {
    id,
    name,
    bus,
    registers,
    alias,
    removable,
    offset
});

/// Three bytes: not a power of two.
#[derive(Describe)]
#[repr(C)]
pub struct Colour {
    pub red: u8,
    pub green: u8,
    pub blue: u8,
}
json_object!(Colour { red, green, blue });

/// More aligned than any section is by default.
#[derive(Describe)]
#[repr(C, align(64))]
pub struct CacheLine {
    pub tag: u32,
}
json_object!(CacheLine { tag });

/// The count is behind a reference, because on bare metal the entry itself is in flash.
#[derive(Describe)]
pub struct Counter {
    pub name: &'static str,
    pub count: &'static AtomicU32,
}
json_object!(Counter { name, count });

#[linkage::set]
pub static DEVICES: Set<Device>;

#[linkage::set]
pub static COLOURS: Set<Colour>;

#[linkage::set]
pub static COUNTERS: Set<Counter>;

#[linkage::set]
pub static EMPTY: Set<u64>;

#[linkage::set]
pub static HOOKS: Set<fn(u32) -> u32>;

/// Some entries need a relocation, and others are all zeros.
#[linkage::set]
pub static OPTIONAL_HOOKS: Set<Option<fn() -> u32>>;

/// Mach-O allows 16 bytes for a section's name, and these two names differ only after that.
#[linkage::set]
pub static NAME_LONGER_THAN_A_SECTION_NAME_LINES: Set<CacheLine>;

#[linkage::set]
pub static NAME_LONGER_THAN_A_SECTION_NAME_BYTES: Set<u8>;

#[linkage::entry(DEVICES)]
static TIMER: Device = Device {
    id: 1,
    name: "timer",
    bus: Bus::Memory,
    registers: &[0x4000_0000, 0x4000_0004],
    alias: None,
    removable: false,
    offset: 0,
};

// An entry of zeros must not be taken for padding.
linkage::submit!(
    COLOURS,
    Colour {
        red: 0,
        green: 0,
        blue: 0
    }
);
linkage::submit!(NAME_LONGER_THAN_A_SECTION_NAME_BYTES, 0);
linkage::submit!(NAME_LONGER_THAN_A_SECTION_NAME_LINES, CacheLine { tag: 1 });
linkage::submit!(OPTIONAL_HOOKS, None);
