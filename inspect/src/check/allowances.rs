//! The findings that a project's manifests accept.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

use cargo_metadata::Package;
use serde::{Deserialize, Serialize};

use super::report::crate_of;
use super::{Conflict, Duplicate, Error, Misplaced, Missing, Report};
use crate::project;
use crate::stub::Pattern;

/// A kind of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finding {
    /// [`Cause::NeverNamed`](super::Cause::NeverNamed).
    NeverNamed,
    /// [`Cause::LeftInArchive`](super::Cause::LeftInArchive), with one archive or several.
    LeftInArchive,
    /// [`Cause::NotKept`](super::Cause::NotKept).
    NotKept,
    /// [`Cause::OtherCopy`](super::Cause::OtherCopy).
    OtherCopy,
    /// [`Cause::AcrossDylib`](super::Cause::AcrossDylib).
    AcrossDylib,
    /// A [`Duplicate`].
    DuplicateKey,
    /// A [`Conflict`].
    SeveralOverrides,
    /// Firmware that nothing puts in memory.
    NotLoaded,
    /// Firmware that is stored apart from the rest.
    OutsideImage,
    /// Firmware in the wrong kind of memory.
    WrongMemory,
}

/// An element of `allow`, which prints as TOML. Each text is a glob, and one that is absent matches anything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as `{ crate = \"plugin\", target = \"app\" }`"
)]
pub struct Allowance {
    finding: Option<Finding>,
    #[serde(rename = "crate")]
    crate_name: Option<String>,
    set: Option<String>,
    /// A function, a static or a section.
    item: Option<String>,
    target: Option<String>,
}

impl fmt::Display for Allowance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            finding,
            crate_name,
            set,
            item,
            target,
        } = self;
        // A JSON string is a TOML string too.
        let values = serde_json::json!([finding, crate_name, set, item, target]);
        let keys = ["finding", "crate", "set", "item", "target"]
            .iter()
            .enumerate();
        let given = keys.filter(|&(index, _)| !values[index].is_null());
        let pairs: Vec<_> = given
            .map(|(index, key)| format!("{key} = {}", values[index]))
            .collect();
        write!(f, "{{ {} }}", pairs.join(", "))
    }
}

/// The glob that matches only `text`.
fn literal(text: &str) -> Option<String> {
    let escaped = text
        .chars()
        .flat_map(|c| "*?[\\".contains(c).then_some('\\').into_iter().chain([c]));
    Some(escaped.collect())
}

impl Report {
    fn allowance(&self, finding: Finding) -> Allowance {
        Allowance {
            finding: Some(finding),
            target: literal(&self.target),
            ..Allowance::default()
        }
    }
}

impl Missing {
    /// What would allow this finding of `report`.
    pub fn allowance(&self, report: &Report) -> Allowance {
        let crate_name = self.crates.first().and_then(|first| literal(&first.name));
        Allowance {
            crate_name,
            ..report.allowance(self.cause.finding())
        }
    }
}

impl Duplicate {
    /// What would allow this finding of `report`.
    pub fn allowance(&self, report: &Report) -> Allowance {
        Allowance {
            set: literal(&self.map),
            ..report.allowance(Finding::DuplicateKey)
        }
    }
}

impl Conflict {
    /// What would allow this finding of `report`.
    pub fn allowance(&self, report: &Report) -> Allowance {
        Allowance {
            item: literal(&self.item),
            ..report.allowance(Finding::SeveralOverrides)
        }
    }
}

impl Misplaced {
    /// What would allow this finding of `report`.
    pub fn allowance(&self, report: &Report) -> Allowance {
        Allowance {
            item: literal(&self.section),
            ..report.allowance(self.problem.finding())
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with the key `allow`")]
struct Table {
    #[serde(default)]
    allow: Vec<Allowance>,
}

/// An [`Allowance`], ready to match.
struct Rule {
    written: Allowance,
    /// Its manifest and table.
    place: String,
    /// The manifest of the one package that it is for.
    package: Option<PathBuf>,
    crates: Option<Pattern>,
    paths: Option<Pattern>,
    targets: Option<Pattern>,
    /// Whether it is for a target that exists, but has not been checked.
    is_waiting: bool,
    has_matched: bool,
}

/// Cargo takes `-` and `_` in a name for the same.
fn matches_name(pattern: &Option<Pattern>, name: &str) -> bool {
    let spellings = [
        name.to_owned(),
        name.replace('-', "_"),
        name.replace('_', "-"),
    ];
    pattern
        .as_ref()
        .is_none_or(|pattern| spellings.iter().any(|name| pattern.matches(name)))
}

/// The allowances under `[workspace.metadata.linkage]` and each member's `[package.metadata.linkage]`.
#[derive(Default)]
pub struct Allowances(Vec<Rule>);

impl Allowances {
    /// Reads those of the workspace that `cargo build` would use with these arguments.
    pub fn read(cargo_arguments: &[OsString]) -> Result<Self, Error> {
        let workspace = project::workspace(cargo_arguments)?;
        let mut this = Self::default();
        let place = format!(
            "{}, [workspace.metadata.linkage]",
            workspace.workspace_root.join("Cargo.toml")
        );
        this.add(
            &workspace.workspace_metadata,
            &place,
            None,
            &workspace.packages,
        )?;
        for package in &workspace.packages {
            let place = format!("{}, [package.metadata.linkage]", package.manifest_path);
            this.add(
                &package.metadata,
                &place,
                Some(package.manifest_path.clone().into()),
                std::slice::from_ref(package),
            )?;
        }
        Ok(this)
    }

    fn add(
        &mut self,
        metadata: &serde_json::Value,
        place: &str,
        package: Option<PathBuf>,
        scope: &[Package],
    ) -> Result<(), Error> {
        let table = Option::<Table>::deserialize(&metadata["linkage"])
            .map_err(|error| Error::configuration(place, error))?;
        for written in table.unwrap_or_default().allow {
            let refuse = |reason: &dyn fmt::Display| {
                Error::configuration(place, format_args!("`{written}`: {reason}"))
            };
            if written == Allowance::default() {
                return Err(refuse(
                    &"this would allow everything; give a `crate`, `set` or `target`",
                ));
            } else if written.set.is_some() && written.item.is_some() {
                return Err(refuse(
                    &"a finding is about a `set` or an `item`, never both",
                ));
            }
            let compile = |glob: Option<&String>| {
                glob.map(|glob| glob.parse())
                    .transpose()
                    .map_err(|error| refuse(&error))
            };
            let targets = compile(written.target.as_ref())?;
            let mut existing = scope.iter().flat_map(|package| &package.targets);
            self.0.push(Rule {
                crates: compile(written.crate_name.as_ref())?,
                paths: compile(written.set.as_ref().or(written.item.as_ref()))?,
                is_waiting: existing.any(|target| matches_name(&targets, &target.name)),
                targets,
                place: place.to_owned(),
                package: package.clone(),
                has_matched: false,
                written,
            });
        }
        Ok(())
    }

    /// Takes the allowed findings out of `report`. One without a manifest gets every package's allowances.
    pub fn apply(&mut self, report: &mut Report) {
        let is_for_report = |rule: &&mut Rule| {
            let is_own = rule.package.is_none()
                || report.manifest.is_none()
                || rule.package == report.manifest;
            is_own && matches_name(&rule.targets, &report.target)
        };
        let mut rules: Vec<_> = self.0.iter_mut().filter(is_for_report).collect();
        rules.iter_mut().for_each(|rule| rule.is_waiting = false);
        // Whether a finding stays that is about one of `crates` and one of `paths`.
        let mut stays = |finding, crates: &[String], paths: &[&str]| {
            let mut is_allowed = false;
            for rule in &mut rules {
                let is_match = rule.written.finding.is_none_or(|own| own == finding)
                    && (rule.crates.is_none()
                        || crates.iter().any(|name| matches_name(&rule.crates, name)))
                    && rule
                        .paths
                        .as_ref()
                        .is_none_or(|pattern| paths.iter().any(|path| pattern.matches(path)));
                rule.has_matched |= is_match;
                is_allowed |= is_match;
            }
            !is_allowed
        };

        let count = |it: &Report| {
            it.missing.len() + it.duplicates.len() + it.conflicts.len() + it.misplaced.len()
        };
        let before = count(report);
        report.missing.retain_mut(|missing| {
            let (finding, crates) = (
                missing.cause.finding(),
                Vec::from_iter(missing.crates.iter().map(|it| it.name.clone())),
            );
            missing
                .entries
                .retain(|entries| stays(finding, &crates, &[&entries.set]));
            let mut is_left = !missing.entries.is_empty();
            for paths in [
                &mut missing.init,
                &mut missing.fini,
                &mut missing.overrides,
                &mut missing.used,
            ] {
                paths.retain(|path| stays(finding, &crates, &[path]));
                is_left |= !paths.is_empty();
            }
            is_left
        });
        report
            .duplicates
            .retain(|it| stays(Finding::DuplicateKey, &[crate_of(&it.map)], &[&it.map]));
        report.conflicts.retain(|it| {
            stays(
                Finding::SeveralOverrides,
                &Vec::from_iter(it.overrides.iter().map(|path| crate_of(path))),
                &[&it.item],
            )
        });
        report.misplaced.retain_mut(
            |Misplaced {
                 section,
                 items,
                 problem,
                 ..
             }| {
                if items.is_empty() {
                    return stays(problem.finding(), &[], &[section]);
                }
                items.retain(|item| stays(problem.finding(), &[crate_of(item)], &[item, section]));
                !items.is_empty()
            },
        );
        report.allowed += before - count(report);
    }

    /// Each allowance that has matched nothing, with its manifest and table. One is left out if it is for a
    /// target that exists and has not been checked.
    pub fn unused(&self) -> impl Iterator<Item = (&Allowance, &str)> {
        let unused = self
            .0
            .iter()
            .filter(|rule| !rule.has_matched && !rule.is_waiting);
        unused.map(|rule| (&rule.written, &*rule.place))
    }
}
