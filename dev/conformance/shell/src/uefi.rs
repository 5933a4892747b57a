//! A UEFI application on QEMU's q35 board. It prints to the debug console, away from the firmware's own messages.

use core::arch::asm;
use core::ffi::c_void;
use core::panic::PanicInfo;

const DEBUG_CONSOLE_PORT: u16 = 0xe9;
const POWER_CONTROL_PORT: u16 = 0x604;
const POWER_OFF: u16 = 0x2000;

pub fn print(text: &str) {
    for byte in text.bytes() {
        // SAFETY: UEFI applications may use I/O ports, and this one touches no memory.
        unsafe { asm!("out dx, al", in("dx") DEBUG_CONSOLE_PORT, in("al") byte) };
    }
}

fn power_off() -> ! {
    loop {
        // SAFETY: as in `print`.
        unsafe { asm!("out dx, ax", in("dx") POWER_CONTROL_PORT, in("ax") POWER_OFF) };
    }
}

#[unsafe(no_mangle)]
extern "efiapi" fn efi_main(_image: *mut c_void, _system_table: *mut c_void) -> usize {
    linkage::run_init();
    crate::conformance_main();
    linkage::run_fini();
    power_off()
}

#[panic_handler]
fn panic(panic: &PanicInfo<'_>) -> ! {
    crate::println!("{panic}");
    power_off()
}
