//! Cortex-M and RISC-V firmware, which prints and exits through semihosting.

#[cfg(target_arch = "arm")]
use cortex_m_rt::entry;
#[cfg(target_arch = "riscv32")]
use riscv_rt::entry;

pub fn print(text: &str) {
    semihosting::print!("{text}");
}

#[entry]
fn main() -> ! {
    linkage::run_init();
    crate::conformance_main();
    linkage::run_fini();
    semihosting::process::exit(0)
}
