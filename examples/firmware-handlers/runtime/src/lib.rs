//! A Cortex-M runtime: start-up code, and the exceptions that every such core has.

#![no_std]

use core::arch::naked_asm;

linkage::vector_table! {
    /// There is one core, and it never lets an exception preempt itself.
    #[section = ".vector_table.exceptions"]
    pub unsafe mod exceptions {
        NMI, HARD_FAULT, MEMORY_FAULT, BUS_FAULT, USAGE_FAULT, _, _, _, _,
        SV_CALL, DEBUG_MONITOR, _, PEND_SV, SYS_TICK,
    }
}

/// Runs first, for a device that must switch its RAM on.
///
/// # Safety
/// No static has its value yet, so an override must be assembly too.
#[linkage::linkage(weak, unsafe, name = "before_memory")]
#[unsafe(naked)]
pub unsafe extern "C" fn before_memory() {
    naked_asm!("bx lr")
}

/// The application overrides this.
#[linkage::linkage(weak, unsafe, name = "main")]
pub extern "C" fn main() -> ! {
    loop {
        core::hint::spin_loop();
    }
}

/// Clears `.bss`, copies `.data` from flash, and calls [`main`].
#[linkage::linkage(unsafe, name = "reset")]
#[unsafe(naked)]
unsafe extern "C" fn reset() -> ! {
    naked_asm!(
        "    bl before_memory",
        "    ldr r0, =bss_start",
        "    ldr r1, =bss_end",
        "    movs r2, #0",
        "2:  cmp r0, r1",
        "    beq 3f",
        "    stm r0!, {{r2}}",
        "    b 2b",
        "3:  ldr r0, =data_start",
        "    ldr r1, =data_end",
        "    ldr r2, =data_image",
        "4:  cmp r0, r1",
        "    beq 5f",
        "    ldm r2!, {{r3}}",
        "    stm r0!, {{r3}}",
        "    b 4b",
        "5:  bl main",
    )
}
