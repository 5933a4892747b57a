//! The registers that every Cortex-M has for raising interrupts.

use core::arch::asm;

const SYS_TICK_CONTROL: *mut u32 = 0xe000_e010_usize as _;
const SYS_TICK_RELOAD: *mut u32 = 0xe000_e014_usize as _;
const NVIC_ENABLE: *mut u32 = 0xe000_e100_usize as _;
const NVIC_PEND: *mut u32 = 0xe000_e200_usize as _;
const INTERRUPT_CONTROL: *mut u32 = 0xe000_ed04_usize as _;

/// The positions in the device's table that the examples use.
#[derive(Clone, Copy)]
pub enum Interrupt {
    Uart = 1,
    Watchdog = 6,
    Radio = 7,
}

/// Has the NVIC take `interrupt` before this returns.
pub fn raise(interrupt: Interrupt) {
    let bit = 1 << interrupt as u32;
    // SAFETY: the registers exist, and no code relies on an interrupt being masked.
    unsafe {
        NVIC_ENABLE.write_volatile(bit);
        NVIC_PEND.write_volatile(bit);
        asm!("dsb", "isb");
    }
}

pub fn supervisor_call() {
    // SAFETY: the core saves and restores the registers.
    unsafe { asm!("svc #0") }
}

/// Starts SysTick, and returns once its handler has called [`stop_ticks`].
pub fn tick_until_stopped() {
    const ENABLED_WITH_INTERRUPT_ON_CORE_CLOCK: u32 = 0b111;
    // SAFETY: the registers exist, and nothing else uses the timer.
    unsafe {
        SYS_TICK_RELOAD.write_volatile(10_000);
        SYS_TICK_CONTROL.write_volatile(ENABLED_WITH_INTERRUPT_ON_CORE_CLOCK);
        while SYS_TICK_CONTROL.read_volatile() & 1 != 0 {}
    }
}

pub fn stop_ticks() {
    const CLEAR_PENDING_TICK: u32 = 1 << 25;
    // SAFETY: the registers exist, and nothing else uses the timer.
    unsafe {
        SYS_TICK_CONTROL.write_volatile(0);
        INTERRUPT_CONTROL.write_volatile(CLEAR_PENDING_TICK);
    }
}

/// The position in the device's table of the interrupt being handled. It is negative for an exception.
pub fn active_interrupt() -> i16 {
    // SAFETY: the register exists, and reading it changes nothing.
    let control = unsafe { INTERRUPT_CONTROL.read_volatile() };
    (control & 0x1ff) as i16 - 16
}
