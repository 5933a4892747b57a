//! An imaginary microcontroller: its interrupts, and a driver that handles one of them.

#![no_std]

pub mod cpu;
mod watchdog;

linkage::vector_table! {
    /// There is one core, and it never lets an interrupt preempt itself.
    #[section = ".vector_table.interrupts"]
    pub unsafe mod interrupts { GPIO, UART, SPI, _, ADC, TIMER, WATCHDOG, RADIO }
}
