//! What a Cortex-M tells a handler.

use core::fmt;

/// The registers that a Cortex-M stacked when it took an exception.
///
/// A [`handler`](crate::handler) with a `&ExceptionFrame` parameter gets them, from whichever stack was in use.
///
/// ```
/// #[cfg(target_os = "none")]
/// #[linkage::handler(unsafe, interrupt = cortex_m::peripheral::scb::Exception::BusFault)]
/// fn fault(frame: &linkage::ExceptionFrame) -> ! {
///     panic!("fault at {:#x}", frame.pc())
/// }
/// ```
///
/// # Platforms
/// It exists only on bare-metal Arm, though the documentation for a desktop or a server shows it too.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ExceptionFrame([u32; 8]);

macro_rules! registers {
    ($($(#[$doc:meta])* $name:ident = $index:literal,)*) => {
        impl ExceptionFrame {$(
            $(#[$doc])*
            #[inline]
            #[must_use]
            pub fn $name(&self) -> u32 {
                self.0[$index]
            }
        )*}

        impl fmt::Debug for ExceptionFrame {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter
                    .debug_struct("ExceptionFrame")
                    $(.field(stringify!($name), &format_args!("{:#010x}", self.$name())))*
                    .finish()
            }
        }
    };
}

registers! {
    /// Register 0.
    r0 = 0,
    /// Register 1.
    r1 = 1,
    /// Register 2.
    r2 = 2,
    /// Register 3.
    r3 = 3,
    /// Register 12.
    r12 = 4,
    /// The link register.
    lr = 5,
    /// The address at which the interrupted code would go on. After a fault it is the faulting instruction.
    pc = 6,
    /// The program status register.
    xpsr = 7,
}
