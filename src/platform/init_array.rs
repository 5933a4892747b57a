//! What ELF and wasm spell alike: both take constructors from `.init_array`.

/// Runs `$body` before any init function. Miri knows only the plain section.
#[doc(hidden)]
#[macro_export]
macro_rules! __early {
    ($body:block) => {
        #[cfg(not(miri))]
        $crate::__hook!(".init_array.00000", $body);
        #[cfg(miri)]
        $crate::__hook!(".init_array", $body);
    };
}
