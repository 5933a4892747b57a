//! `application` written for cortex-m-rt alone, to compare flash sizes with.

#![no_std]
#![no_main]

#[path = "../../device/src/cpu.rs"]
#[expect(dead_code, reason = "cortex-m-rt passes the active interrupt")]
mod cpu;
mod device;

use cortex_m_rt::{entry, exception};
use cpu::Interrupt;
use device::interrupt;
use semihosting::{println, process};

#[entry]
fn main() -> ! {
    cpu::tick_until_stopped();
    cpu::supervisor_call();
    cpu::raise(Interrupt::Uart);
    cpu::raise(Interrupt::Uart);
    cpu::raise(Interrupt::Watchdog);
    cpu::raise(Interrupt::Radio);
    process::exit(0)
}

#[exception]
fn SysTick() {
    static mut COUNT: u32 = 0;
    *COUNT += 1;
    println!("SYS_TICK: tick {COUNT}");
    if *COUNT == 3 {
        cpu::stop_ticks();
    }
}

#[exception]
fn SVCall() {
    println!("SV_CALL: handled by the application");
}

#[interrupt]
fn UART() {
    static mut FREE: u32 = 64;
    *FREE -= 1;
    println!("UART: room for {FREE} more bytes");
}

#[interrupt]
fn WATCHDOG() {
    println!("WATCHDOG: handled by the device crate");
}

#[exception]
unsafe fn DefaultHandler(interrupt: i16) {
    println!("default: interrupt {interrupt}");
}
