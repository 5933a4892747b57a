//! Builds, runs and reads the fixture programs that linkage's tests are made of.
//!
//! ```
//! let app = Package::bin("app", r#"fn main() { println!("hello") }"#);
//! let program = Build::new(&app).profile(Profile::FatLto).linker(Linker::Mold).build();
//! assert_eq!(program.run(), "hello\n");
//! assert!(program.binary().symbol("main").is_some());
//! ```
//!
//! Everything here panics on failure, a missing tool included, so a test can never pass by being skipped.

pub mod apple;
mod artifact;
mod batch;
mod binary;
mod build;
mod c;
mod copies;
mod diagnostic;
mod options;
mod package;
mod process;
mod relink;
pub mod targets;
mod tool;
mod toolchain;

use std::path::Path;

pub use artifact::Artifact;
pub use batch::{Outcome, run_batch};
pub use binary::{Binary, Section, Symbol};
pub use build::Build;
pub use c::CBuild;
pub use copies::{git_snapshot, library_copy};
pub use diagnostic::{Diagnostic, Place};
pub use object;
pub use options::{Linker, Profile};
pub use package::Package;
pub use process::{Finished, Run};
pub use relink::{Link, LinkerRelease};
pub use tool::linkage_tool;
pub use toolchain::{Toolchain, tools_folder};

/// The root of the checkout, which is also the folder of the `linkage-attr` package.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("the testkit lies inside the repository")
}
