//! A driver that nothing refers to. Its handler is in the table all the same.

#[linkage::handler(crate::interrupts::WATCHDOG)]
fn expired() {
    semihosting::println!("WATCHDOG: handled by the device crate");
}
