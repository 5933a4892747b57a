//! `device` in the form that svd2rust gives it. `device.x` has the other half.

#![no_std]

#[path = "../../device/src/cpu.rs"]
pub mod cpu;

pub use cortex_m_rt::interrupt;

/// `#[interrupt]` checks a handler's name against these.
#[expect(non_camel_case_types)]
pub enum interrupt {
    UART,
    WATCHDOG,
}

unsafe extern "C" {
    fn GPIO();
    fn UART();
    fn SPI();
    fn ADC();
    fn TIMER();
    fn WATCHDOG();
    fn RADIO();
}

#[unsafe(no_mangle)]
#[unsafe(link_section = ".vector_table.interrupts")]
static __INTERRUPTS: [Option<unsafe extern "C" fn()>; 8] = [
    Some(GPIO),
    Some(UART),
    Some(SPI),
    None,
    Some(ADC),
    Some(TIMER),
    Some(WATCHDOG),
    Some(RADIO),
];

mod watchdog {
    use crate::interrupt;

    #[interrupt]
    fn WATCHDOG() {
        semihosting::println!("WATCHDOG: handled by the device crate");
    }
}
