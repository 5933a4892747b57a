//! What `check` found in one binary.

use std::path::Path;
use std::{env, io};

use linkage_inspect::check::{Cause, Duplicate, Import, Missing, Report};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use crate::output::{HEADING, Output, PLAIN, WARNING};

pub fn write(output: &mut Output, report: &Report) -> io::Result<()> {
    let file = short(&report.file);
    if report.is_clean() {
        let found = match report.registered {
            0 => "no findings".to_owned(),
            count => format!(
                "no findings, and nothing missing of {}",
                counted(count, "registration", "registrations")
            ),
        };
        return output.line(PLAIN, &format!("{file}: {found}"));
    }
    output.line(HEADING, &format!("{file}:"))?;
    for missing in &report.missing {
        write_missing(output, missing)?;
    }
    for Duplicate {
        map,
        key,
        locations,
    } in &report.duplicates
    {
        output.line(
            WARNING,
            &format!("  {map} has the key {key} more than once:"),
        )?;
        for location in locations {
            output.line(PLAIN, &format!("    at {location}"))?;
        }
    }
    Ok(())
}

fn write_missing(output: &mut Output, missing: &Missing) -> io::Result<()> {
    let crates = missing.crates.iter().map(|each| match &each.package {
        Some(package) => format!("`{}` ({package})", each.name),
        None => format!("`{}`", each.name),
    });
    let crates = Vec::from_iter(crates).join(" or ");
    let why = match missing.cause {
        Cause::NeverNamed(_) => "which rustc never loads, as no code that is linked names it",
        Cause::LeftInArchive { .. } => "which the linker left in the archive",
        Cause::NotKept => "which the linker was given but did not keep",
    };
    output.line(WARNING, &format!("  missing from {crates}, {why}:"))?;

    let entries = missing.entries.iter();
    let mut lines: Vec<_> = entries
        .map(|each| {
            format!(
                "{} of {}",
                counted(each.count, "entry", "entries"),
                each.set
            )
        })
        .collect();
    for (what, paths) in [
        ("init function", &missing.init),
        ("fini function", &missing.fini),
        ("override", &missing.overrides),
    ] {
        lines.extend(paths.iter().map(|path| format!("{what} {path}")));
    }
    match &missing.cause {
        Cause::NeverNamed(imports) => lines.extend(imports.iter().map(|Import { line, crate_name, file }| {
            format!("fix: add `{line}` or `linkage::link_dependencies!();` to the crate `{crate_name}`, in {}", short(file))
        })),
        Cause::LeftInArchive { link_with } => lines.push(format!("fix: link it as `{link_with}`")),
        Cause::NotKept => lines.push(
            "fix: link C libraries with `+whole-archive`, and `KEEP` the sections in any linker script".to_owned(),
        ),
    }
    lines
        .iter()
        .try_for_each(|line| output.line(PLAIN, &format!("    {line}")))
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// The path from the current folder, if it lies within.
fn short(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here)
        .unwrap_or(path)
        .display()
        .to_string()
}

/// A [`Report`] or a [`Duplicate`]. They are not built as `Value`s, which cannot hold a 128-bit key.
pub struct Json<'a, T>(pub &'a T);

impl Serialize for Json<'_, Report> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Report {
            file,
            registered,
            missing,
            duplicates,
        } = self.0;
        let mut object = out.serialize_map(None)?;
        object.serialize_entry("file", &file.to_string_lossy())?;
        object.serialize_entry("registered", registered)?;
        object.serialize_entry(
            "missing",
            &Value::from_iter(missing.iter().map(missing_json)),
        )?;
        object.serialize_entry("duplicates", &Vec::from_iter(duplicates.iter().map(Json)))?;
        object.end()
    }
}

impl Serialize for Json<'_, Duplicate> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut object = out.serialize_map(None)?;
        object.serialize_entry("map", &self.0.map)?;
        object.serialize_entry("key", &self.0.key)?;
        object.serialize_entry("sources", &self.0.locations)?;
        object.end()
    }
}

fn missing_json(missing: &Missing) -> Value {
    let (cause, imports, link_with) = match &missing.cause {
        Cause::NeverNamed(imports) => ("never_named", &imports[..], None),
        Cause::LeftInArchive { link_with } => ("left_in_archive", &[][..], Some(link_with)),
        Cause::NotKept => ("not_kept", &[][..], None),
    };
    let crates = missing
        .crates
        .iter()
        .map(|each| json!({ "name": each.name, "package": each.package }));
    let entries = missing
        .entries
        .iter()
        .map(|each| json!({ "set": each.set, "count": each.count }));
    let imports = imports.iter().map(|each| json!({ "line": each.line, "crate": each.crate_name, "file": each.file.to_string_lossy() }));
    json!({
        "crates": Value::from_iter(crates),
        "entries": Value::from_iter(entries),
        "init": missing.init,
        "fini": missing.fini,
        "overrides": missing.overrides,
        "cause": cause,
        "add": Value::from_iter(imports),
        "link_with": link_with,
    })
}
