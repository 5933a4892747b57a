//! Symbol control, weak defaults and vector tables, under each ELF linker and on firmware.

mod call_cost;
mod conflicts;
mod firmware;
mod freestanding;
mod limits;
mod symbols;
mod vectors;
mod weak;
