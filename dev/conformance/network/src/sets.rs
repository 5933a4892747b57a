use core::sync::atomic::AtomicU32;

use framework::sets::*;

#[linkage::entry(DEVICES)]
static MODEM: Device = Device {
    id: 0xfffe,
    name: "modem",
    bus: Bus::Usb,
    registers: &[],
    alias: Some("wwan"),
    removable: true,
    offset: 300,
};

#[linkage::entry(COUNTERS)]
static PACKETS: Counter = Counter {
    name: "packets",
    count: &PACKET_COUNT,
};
static PACKET_COUNT: AtomicU32 = AtomicU32::new(0);

#[linkage::entry(HOOKS)]
fn add_hundred(value: u32) -> u32 {
    value + 100
}

linkage::submit!(
    COLOURS,
    Colour {
        red: 4,
        green: 5,
        blue: 6
    }
);
linkage::submit!(NAME_LONGER_THAN_A_SECTION_NAME_BYTES, 255);
linkage::submit!(storage::sets::LIMITS, 3);

// Identical entries must not be folded into one.
linkage::submit!(NAME_LONGER_THAN_A_SECTION_NAME_BYTES, 7);
linkage::submit!(NAME_LONGER_THAN_A_SECTION_NAME_BYTES, 7);
