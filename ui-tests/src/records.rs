//! The errors on record.
//!
//! Beside `NAME.rs`, `NAME.stderr` holds what the first of the [`COMPILERS`] prints. Another of them has a
//! `NAME.VERSION.stderr` only where it prints something else.

use std::collections::BTreeSet;
use std::fs;

use linkage_testkit::{Run, Toolchain};

use crate::{cases, compile};

/// The compilers that CI runs.
pub const COMPILERS: [(Toolchain, &str); 3] = [
    (Toolchain::Current, "1.95"),
    (Toolchain::Cross, "1.93"),
    (Toolchain::Msrv, "1.89"),
];

/// A report of each case that `toolchain` does not refuse as recorded.
///
/// One of the [`COMPILERS`] must print the very same text. Any other, and any on another system than Linux, must
/// agree with one of the records in its [`essentials`].
pub fn differences(toolchain: Toolchain) -> String {
    let version = version(toolchain);
    let is_recorded = cfg!(target_os = "linux") && COMPILERS.iter().any(|(_, it)| *it == version);

    let mut report = String::new();
    for (case, printed) in compile::errors(toolchain) {
        let expected = read(&case, &version);
        let agrees = if is_recorded {
            printed == expected
        } else {
            let printed = essentials(&case, &printed);
            let mut records = COMPILERS.iter().map(|(_, it)| read(&case, it));
            records.any(|record| essentials(&case, &record) == printed)
        };
        if !agrees {
            report += &format!(
                "=== {case}.rs, with Rust {version}\n--- expected\n{expected}--- printed\n{printed}\n"
            );
        }
    }
    report
}

/// Replaces all records with what the [`COMPILERS`] print now.
pub fn replace() {
    let [(_, shared), others @ ..] = COMPILERS.map(|(toolchain, wanted)| {
        assert_eq!(version(toolchain), wanted, "the {toolchain:?} toolchain");
        (wanted, compile::errors(toolchain))
    });

    let path = |name: &str| cases::path(&format!("{name}.stderr"));
    for name in cases::ending_in(".stderr") {
        fs::remove_file(path(&name)).expect("remove a record");
    }
    let write = |name: &str, text| fs::write(path(name), text).expect("write a record");
    for (case, text) in &shared {
        write(case, text);
        for (version, printed) in &others {
            if printed[case] != *text {
                write(&format!("{case}.{version}"), &printed[case]);
            }
        }
    }
}

/// The record that applies to this version of Rust. It is empty for a new case.
fn read(case: &str, version: &str) -> String {
    fs::read_to_string(cases::path(&format!("{case}.{version}.stderr")))
        .or_else(|_| fs::read_to_string(cases::path(&format!("{case}.stderr"))))
        .unwrap_or_default()
}

/// Each error's code and line, and its first line of text if linkage wrote that.
///
/// Among the errors that rustc finds, linkage words only an unsatisfied trait bound, which is E0277.
fn essentials(case: &str, errors: &str) -> BTreeSet<String> {
    let essential = |error: &str| {
        let headline = error.lines().next().filter(|it| it.starts_with("error"))?;
        let (code, _) = headline.split_once(':')?;
        let is_ours = !case.starts_with("rustc") || code == "error[E0277]";
        let location = error
            .lines()
            .find_map(|it| it.trim_start().strip_prefix("--> "));
        let line = location.and_then(|it| it.split(':').nth(1));
        Some(format!(
            "{line:?} {}",
            if is_ours { headline } else { code }
        ))
    };
    errors.split("\n\n").filter_map(essential).collect()
}

/// Such as `1.95`. A beta or a nightly keeps its suffix, and so is never taken for a recorded compiler.
fn version(toolchain: Toolchain) -> String {
    let printed = toolchain.command("rustc").arg("--version").succeed().stdout;
    let full = printed.split_whitespace().nth(1).expect("a version");
    match full.rsplit_once('.') {
        Some((series, _)) if !full.contains('-') => series.to_owned(),
        _ => full.to_owned(),
    }
}
