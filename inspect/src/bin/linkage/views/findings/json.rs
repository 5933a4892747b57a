//! A report as JSON.

use std::borrow::Cow;

use linkage_inspect::check::{
    Allowance, Cause, Conflict, Copies, Crate, Duplicate, Entries, Finding, Import, Misplaced,
    Missing, Report,
};
use serde::Serialize;

#[derive(Serialize)]
pub struct Json<'a> {
    file: Cow<'a, str>,
    registered: usize,
    allowed: usize,
    missing: Vec<Allowable<MissingJson<'a>>>,
    duplicates: Vec<Allowable<&'a Duplicate>>,
    conflicts: Vec<Allowable<&'a Conflict>>,
    misplaced: Vec<Allowable<&'a Misplaced>>,
}

/// A finding, with the line that would allow it.
#[derive(Serialize)]
struct Allowable<T> {
    #[serde(flatten)]
    finding: T,
    allow: String,
}

fn allowable<T>(finding: T, allowance: Allowance) -> Allowable<T> {
    Allowable {
        finding,
        allow: allowance.to_string(),
    }
}

#[derive(Serialize)]
struct MissingJson<'a> {
    crates: &'a [Crate],
    entries: &'a [Entries],
    init: &'a [String],
    fini: &'a [String],
    overrides: &'a [String],
    used: &'a [String],
    cause: Finding,
    add: &'a [Import],
    link_with: Option<&'a str>,
    copies: Option<&'a Copies>,
}

impl<'a> From<&'a Report> for Json<'a> {
    fn from(report: &'a Report) -> Self {
        Self {
            file: report.file.to_string_lossy(),
            registered: report.registered,
            allowed: report.allowed,
            missing: report
                .missing
                .iter()
                .map(|it| allowable(it.into(), it.allowance(report)))
                .collect(),
            duplicates: report
                .duplicates
                .iter()
                .map(|it| allowable(it, it.allowance(report)))
                .collect(),
            conflicts: report
                .conflicts
                .iter()
                .map(|it| allowable(it, it.allowance(report)))
                .collect(),
            misplaced: report
                .misplaced
                .iter()
                .map(|it| allowable(it, it.allowance(report)))
                .collect(),
        }
    }
}

impl<'a> From<&'a Missing> for MissingJson<'a> {
    fn from(missing: &'a Missing) -> Self {
        let Missing {
            crates,
            entries,
            init,
            fini,
            overrides,
            used,
            cause,
        } = missing;
        let mut json = Self {
            crates,
            entries,
            init,
            fini,
            overrides,
            used,
            cause: cause.finding(),
            add: &[],
            link_with: None,
            copies: None,
        };
        match cause {
            Cause::NeverNamed(imports) => json.add = imports,
            Cause::LeftInArchive { link_with } => json.link_with = Some(link_with),
            Cause::LeftInOneOfSeveralArchives { link_with } => {
                json.link_with = link_with.as_deref()
            }
            Cause::OtherCopy(copies) => json.copies = Some(copies),
            Cause::NotKept | Cause::AcrossDylib => {}
        }
        json
    }
}
