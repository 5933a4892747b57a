use core::sync::atomic::AtomicU32;

use framework::sets::*;

/// `app` has a set of this name too, with another element type.
#[linkage::set]
pub static LIMITS: linkage::Set<u8>;

linkage::submit!(LIMITS, 1);
linkage::submit!(LIMITS, 2);

#[linkage::entry(DEVICES)]
pub static FLASH: Device = Device {
    id: 0x0102,
    name: "flash",
    bus: Bus::Spi,
    registers: &[0x0102_0304],
    alias: Some("nor"),
    removable: false,
    offset: -2,
};

#[linkage::entry(COUNTERS)]
pub static WRITES: Counter = Counter {
    name: "writes",
    count: &WRITE_COUNT,
};
static WRITE_COUNT: AtomicU32 = AtomicU32::new(5);

#[linkage::entry(HOOKS)]
fn double(value: u32) -> u32 {
    value * 2
}

linkage::submit!(
    COLOURS,
    Colour {
        red: 1,
        green: 2,
        blue: 3
    }
);
linkage::submit!(NAME_LONGER_THAN_A_SECTION_NAME_BYTES, 7);
linkage::submit!(NAME_LONGER_THAN_A_SECTION_NAME_LINES, CacheLine { tag: 2 });
linkage::submit!(OPTIONAL_HOOKS, Some(|| 40));
