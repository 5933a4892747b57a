//! Building for other systems, and running the result in an emulator.
//!
//! ```
//! let program = conformance::build(Target::CortexM0, Profile::FatLto);
//! let report = Report::parse(&Target::CortexM0.run(&program));
//! assert_eq!(report, conformance::expected());
//! ```

pub mod avr;
mod c_libraries;
pub mod conformance;
mod emulators;
mod report;
mod target;
mod wine;

pub(crate) use emulators::with_deadline;
pub use emulators::{call_wasi_exports, call_wasm_exports, flash_image};
pub use report::{PrintedSet, Report};
pub use target::Target;
pub use wine::drive_dll;

/// Defines a test for each named [`Target`], which calls `$check` with it.
#[macro_export]
macro_rules! for_targets {
    ($check:ident: $($name:ident = $target:ident,)*) => {$(
        #[test]
        fn $name() {
            $check($crate::targets::Target::$target);
        }
    )*};
}
pub use wine::run_with_windows_dylibs;
