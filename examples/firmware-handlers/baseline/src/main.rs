//! `application` written for cortex-m-rt alone, to compare flash sizes with.

#![no_std]
#![no_main]

use baseline::cpu::{self, Interrupt};
use baseline::interrupt;
use cortex_m_rt::{entry, exception};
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

#[exception]
unsafe fn DefaultHandler(interrupt: i16) {
    println!("default: interrupt {interrupt}");
}
