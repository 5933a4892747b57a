//! Shows what `--check` found.

use std::fmt::Display;
use std::io;

use linkage_inspect::stub::{Change, ChangedSymbol, Comparison, Symbol, Value};
use serde::Serialize;

use crate::output::{FAINT, Output, PLAIN};

pub fn print(comparison: &Comparison, expected: &str, output: &mut Output) -> io::Result<()> {
    for change in &comparison.library {
        output.line(PLAIN, &format!("library  {}", describe(change)))?;
    }
    for (verb, symbols) in [
        ("removed", &comparison.removed),
        ("added", &comparison.added),
    ] {
        for symbol in symbols {
            let line = format!("{verb:8} {} ({})", symbol.label(), details(symbol));
            output.line(PLAIN, &line)?;
        }
    }
    for changed in &comparison.changed {
        output.line(PLAIN, &format!("changed  {}", describe_all(changed)))?;
    }
    for realigned in &comparison.realigned {
        let line = format!(
            "note     {}, judging by its address",
            describe_all(realigned)
        );
        output.line(FAINT, &line)?;
    }

    let summary = if comparison.is_same() {
        format!("The interface matches {expected}.")
    } else {
        format!(
            "The interface differs from {expected}: {} removed, {} added, {} changed.",
            comparison.removed.len(),
            comparison.added.len(),
            comparison.changed.len() + comparison.library.len()
        )
    };
    output.line(PLAIN, &summary)
}

/// What the label leaves unsaid, such as `Object, Size: 4, Weak`.
fn details(symbol: &Symbol) -> String {
    let detail = |(key, value)| match (key, value) {
        ("Name" | "Version", _) => None,
        ("Type", _) => Some(format!("{value}")),
        (_, Value::Flag(true)) => Some(key.to_owned()),
        _ => Some(format!("{key}: {value}")),
    };
    let details: Vec<_> = symbol.properties().filter_map(detail).collect();
    details.join(", ")
}

fn describe(change: &Change<impl Display>) -> String {
    let [expected, found] = [&change.expected, &change.found].map(|value| {
        value
            .as_ref()
            .map_or("(none)".to_owned(), ToString::to_string)
    });
    format!("{}: {expected} -> {found}", change.key)
}

fn describe_all(changed: &ChangedSymbol) -> String {
    let changes: Vec<_> = changed.changes.iter().map(describe).collect();
    format!("{} ({})", changed.symbol.label(), changes.join(", "))
}

#[derive(Serialize)]
pub struct Json<'a> {
    pub same: bool,
    #[serde(flatten)]
    pub comparison: &'a Comparison<'a>,
}
