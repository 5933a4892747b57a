//! A library that sets itself up. The program calls neither its init function nor its fini function.
//!
//! ```text
//! cargo run --example library_constructor
//! ```
//!
//! rustc links a dependency only if the program names it. Where nothing else does, write `use checksum as _;`.

fn main() {
    let text = "123456789";
    println!(
        "main: the CRC-32 of {text:?} is {:08x}",
        checksum::crc32(text.as_bytes())
    );
}
