//! Every refusal, with the message that a user sees.
//!
//! | Argument | Effect |
//! |---|---|
//! | `compare` | Fails unless the compiler on `PATH` prints what is on record |
//! | `compare-all` | The same for each compiler of CI |
//! | `record` | Replaces the records with what each compiler of CI prints |
//!
//! The last two need `dev/scripts/install-tools`.

mod cases;
mod compile;
mod records;

use std::env;
use std::process::ExitCode;

use linkage_testkit::Toolchain;

fn main() -> ExitCode {
    let differences = match env::args().nth(1).as_deref() {
        Some("compare") => records::differences(Toolchain::Current),
        Some("compare-all") => records::COMPILERS
            .map(|(toolchain, _)| records::differences(toolchain))
            .concat(),
        Some("record") => {
            records::replace();
            return ExitCode::SUCCESS;
        }
        Some(compile::CHILD_ARGUMENT) => {
            compile::run_trybuild();
            return ExitCode::SUCCESS;
        }
        _ => {
            eprintln!("usage: compile-errors compare | compare-all | record");
            return ExitCode::from(2);
        }
    };
    if differences.is_empty() {
        return ExitCode::SUCCESS;
    }
    eprintln!(
        "{differences}If the printed errors are right, run `cargo run -p linkage-ui-tests record`."
    );
    ExitCode::FAILURE
}
