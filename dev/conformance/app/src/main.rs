//! The conformance program. On every target it prints `expected.txt`.

#![no_std]
#![no_main]
// Newer compilers do this by default, and the tests expect no warning.
#![warn(linker_messages)]

mod collections;
mod lifecycle;
mod overrides;
mod placement;
mod sets;

linkage::link_dependencies!();

shell::entry!(main);

fn main() {
    shell::println!("main");
    sets::print();
    collections::print();
    overrides::print();
    placement::print();
    shell::println!("end of main");
}
