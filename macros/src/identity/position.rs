//! Whether an entry is the only one at its source position.
//!
//! Entries of one module path sort by their position, and then by their names. Firmware keeps a name in flash only
//! if that could matter.

use std::env;
use std::path::Path;

use proc_macro2::Span;

use super::compilation::{self, cargo};

/// A line and a column.
pub type Position = (u32, u32);

/// The position of the attribute at `span`, if it is written out there and ends in `spelling`, and no other file
/// is likely to have the same module path. It may still be within a macro call, which only `line!` can tell.
pub fn of_attribute(span: Span, spelling: &dyn Fn() -> String) -> Option<Position> {
    // Other targets keep every name, and should not pay for the questions below.
    compilation::target().filter(|target| target.contains("-none") || target.ends_with(".json"))?;
    let span = proc_macro::is_available().then(|| span.unwrap())?;
    let tight = |text: String| text.replace(char::is_whitespace, "");
    let is_written_out = tight(span.source_text()?)
        .trim_end_matches(']')
        .ends_with(&tight(spelling()));
    (is_written_out && !may_share_its_module(&span.local_file()?))
        .then(|| (span.line() as u32, span.column() as u32))
}

/// A build script's files are included side by side, and a library's root has the path of its program's root.
fn may_share_its_module(file: &Path) -> bool {
    const ROOTS: [&str; 2] = ["src/lib.rs", "src/main.rs"];
    let package = cargo("CARGO_MANIFEST_DIR");
    env::var_os("OUT_DIR").is_some_and(|folder| file.starts_with(folder))
        || ROOTS.iter().any(|root| file.ends_with(root))
            && ROOTS
                .iter()
                .all(|root| Path::new(&package).join(root).exists())
}
