use core::ptr;
use core::sync::atomic::Ordering::Relaxed;

use framework::json::print_set;
use framework::sets::*;
use shell::println;
use storage::sets::{FLASH, WRITES};

#[linkage::set]
static LIMITS: linkage::Set<u64>;

linkage::submit!(LIMITS, 0x0102_0304_0506_0708);
linkage::submit!(NAME_LONGER_THAN_A_SECTION_NAME_LINES, CacheLine { tag: 3 });
linkage::submit!(OPTIONAL_HOOKS, Some(|| 2));

#[linkage::entry(DEVICES)]
static BUTTON: Device = Device {
    id: 4,
    name: "button",
    bus: Bus::Memory,
    registers: &[1, 2, 3],
    alias: None,
    removable: false,
    offset: i16::MIN,
};

macro_rules! print_sets {
    ($($module:literal: $($set:ident),*;)*) => {$($(
        print_set(concat!($module, "::", stringify!($set)), false, || $set.iter());
    )*)*};
}

pub fn print() {
    print_sets! {
        "framework::sets": DEVICES, COLOURS, COUNTERS, EMPTY;
        "framework::sets": NAME_LONGER_THAN_A_SECTION_NAME_LINES, NAME_LONGER_THAN_A_SECTION_NAME_BYTES;
        "app::sets": LIMITS;
    }
    print_set("storage::sets::LIMITS", false, || {
        storage::sets::LIMITS.iter()
    });
    print_hooks();
    print_identity();
}

fn print_hooks() {
    let total: u32 = HOOKS.iter().map(|hook| hook(10)).sum();
    println!("hooks: {} return {total}", HOOKS.len());
    let total: u32 = OPTIONAL_HOOKS.iter().flatten().map(|hook| hook()).sum();
    println!("optional hooks: {} return {total}", OPTIONAL_HOOKS.len());
}

/// A named entry is the set's element, and not a copy of it.
fn print_identity() {
    let named: [&Device; 2] = [&FLASH, &BUTTON];
    for device in named {
        let element = &DEVICES[DEVICES.index_of(device).expect("an entry has an index")];
        println!(
            "{} is its own element: {}",
            element.name,
            ptr::eq(element, device)
        );
    }
    let stranger = Colour {
        red: 1,
        green: 2,
        blue: 3,
    };
    println!("index of a stranger: {:?}", COLOURS.index_of(&stranger));

    let add_to_counters = |amount| {
        for counter in &COUNTERS {
            let count = counter.count.load(Relaxed);
            counter
                .count
                .store(count.wrapping_add_signed(amount), Relaxed);
        }
    };
    add_to_counters(10);
    println!(
        "writes, changed through the set: {}",
        WRITES.count.load(Relaxed)
    );
    // A host may run the program again, and expects the same output.
    add_to_counters(-10);
}
