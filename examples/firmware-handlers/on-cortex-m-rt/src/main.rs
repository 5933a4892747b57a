//! A cortex-m-rt application whose device interrupts come from a `vector_table!`.

#![no_std]
#![no_main]

use cortex_m_rt::{entry, exception};
use device::cpu::{self, Interrupt};
use device::interrupts;
use semihosting::{println, process};

#[entry]
fn main() -> ! {
    cpu::supervisor_call();
    cpu::raise(Interrupt::Uart);
    cpu::raise(Interrupt::Uart);
    cpu::raise(Interrupt::Watchdog);
    cpu::raise(Interrupt::Radio);
    process::exit(0)
}

/// The exceptions are still cortex-m-rt's.
#[exception]
fn SVCall() {
    println!("SVCall: handled through cortex-m-rt");
}

#[linkage::handler(interrupts::UART)]
fn receive(#[local(64)] free: &mut u32) {
    *free -= 1;
    println!("UART: room for {free} more bytes");
}

/// Takes the device's other interrupts, and cortex-m-rt's maskable exceptions.
#[linkage::handler(default)]
fn unexpected() {
    println!("default: interrupt {}", cpu::active_interrupt());
}
