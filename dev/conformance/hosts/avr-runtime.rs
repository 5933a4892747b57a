// Entry and printing for an ATmega328P. It follows a fixture's own code, which defines `run`.

const UART_STATUS: *mut u8 = 0xc0 as *mut u8;
const UART_CONTROL: *mut u8 = 0xc1 as *mut u8;
const UART_DATA: *mut u8 = 0xc6 as *mut u8;
const UART_READY: u8 = 1 << 5;
const UART_TRANSMIT: u8 = 1 << 3;

fn print(text: &[u8]) {
    for &byte in text {
        // SAFETY: these are the chip's registers, and nothing else uses them.
        unsafe {
            UART_CONTROL.write_volatile(UART_TRANSMIT);
            while UART_STATUS.read_volatile() & UART_READY == 0 {}
            UART_DATA.write_volatile(byte);
        }
    }
}

/// Sends "end of transmission", at which the test stops QEMU.
fn end() -> ! {
    print(&[4]);
    loop {}
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    run();
    end()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    print(&[b'!']);
    end()
}
