use core::hint::black_box;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use framework::sets::NAME_LONGER_THAN_A_SECTION_NAME_LINES as LINES;
use shell::println;

/// Nothing refers to this, and the tests look for its text in the file.
#[linkage::linkage(used)]
static MARKER: [u8; 26] = *b"used static in the program";

// Two of each kind, so that luck cannot align them all.
#[linkage::linkage(align = 256)]
static FIRST_CONSTANT: u8 = 1;

#[linkage::linkage(align = 256, used)]
static SECOND_CONSTANT: u8 = 2;

#[linkage::linkage(align = 128)]
static FIRST_VARIABLE: AtomicU8 = AtomicU8::new(3);

#[linkage::linkage(align = 128)]
static SECOND_VARIABLE: AtomicU8 = AtomicU8::new(0);

pub fn print() {
    for constant in [&FIRST_CONSTANT, &SECOND_CONSTANT] {
        println!(
            "constant {constant} is aligned: {}",
            is_aligned::<u8>(constant, 256)
        );
    }
    for variable in [&FIRST_VARIABLE, &SECOND_VARIABLE] {
        let value = variable.load(Relaxed);
        println!(
            "variable {value} is aligned: {}",
            is_aligned::<AtomicU8>(variable, 128)
        );
    }
    println!(
        "entries are aligned: {}",
        LINES.iter().all(|line| is_aligned(line, 64))
    );
}

/// `black_box` keeps the optimiser from answering out of what it was told.
fn is_aligned<T>(item: &T, alignment: usize) -> bool {
    black_box(item as *const T).addr().is_multiple_of(alignment)
}
