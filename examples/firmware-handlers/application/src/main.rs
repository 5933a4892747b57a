//! Handles two of the runtime's exceptions, one of the device's interrupts, and whatever is left.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use device::cpu::{self, Interrupt};
use device::interrupts;
use runtime::exceptions;
use semihosting::{println, process};

#[linkage::overrides(runtime::main)]
extern "C" fn main() -> ! {
    cpu::tick_until_stopped();
    cpu::supervisor_call();
    cpu::raise(Interrupt::Uart);
    cpu::raise(Interrupt::Uart);
    cpu::raise(Interrupt::Watchdog);
    cpu::raise(Interrupt::Radio);
    process::exit(0)
}

#[linkage::handler(exceptions::SYS_TICK)]
fn tick(#[local(0)] count: &mut u32) {
    *count += 1;
    println!("SYS_TICK: tick {count}");
    if *count == 3 {
        cpu::stop_ticks();
    }
}

#[linkage::handler(exceptions::SV_CALL)]
fn supervisor() {
    println!("SV_CALL: handled by the application");
}

#[linkage::handler(interrupts::UART)]
fn receive(#[local(64)] free: &mut u32) {
    *free -= 1;
    println!("UART: room for {free} more bytes");
}

#[linkage::handler(default)]
fn unexpected() {
    println!("default: interrupt {}", cpu::active_interrupt());
}
