//! CRC-32, with a table that is built when the program is loaded.

use std::array;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

const POLYNOMIAL: u32 = 0xedb8_8320;

static TABLE: OnceLock<[u32; 256]> = OnceLock::new();
static BYTES_SUMMED: AtomicUsize = AtomicUsize::new(0);

// A low priority lets other crates' init functions call `crc32`.
// SAFETY: It sets a `OnceLock` and prints, and neither needs `main` to have started.
#[linkage::init(unsafe, priority = 200)]
fn build_table() {
    let shift = |crc: u32, _| (crc >> 1) ^ (POLYNOMIAL * (crc & 1));
    TABLE.get_or_init(|| array::from_fn(|byte| (0..8).fold(byte as u32, shift)));
    println!("checksum: table built");
}

// SAFETY: It reads an atomic and prints, and both still work after `main`.
#[linkage::fini(unsafe, priority = 200)]
fn report() {
    println!(
        "checksum: {} bytes summed",
        BYTES_SUMMED.load(Ordering::Relaxed)
    );
}

/// The CRC-32 of `bytes`, as zip and PNG compute it.
pub fn crc32(bytes: &[u8]) -> u32 {
    let table = TABLE.get().expect("the init function has run");
    BYTES_SUMMED.fetch_add(bytes.len(), Ordering::Relaxed);
    !bytes.iter().fold(!0, |crc: u32, byte| {
        table[usize::from(crc as u8 ^ byte)] ^ (crc >> 8)
    })
}
