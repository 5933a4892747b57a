//! Shows what `--check` found.

use std::fmt::Display;
use std::io;

use linkage_inspect::stub::{Change, ChangedSymbol, Comparison, Symbol, Value};
use serde_json::{Value as Json, json};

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

pub fn json(comparison: &Comparison) -> Json {
    let symbols =
        |symbols: &[&Symbol]| -> Json { symbols.iter().map(|it| symbol_json(it)).collect() };
    let changed =
        |symbols: &[ChangedSymbol]| -> Json { symbols.iter().map(changed_json).collect() };
    let library = comparison.library.iter();
    json!({
        "same": comparison.is_same(),
        "library": library.map(|it| change_json(it, |text| json!(text))).collect::<Json>(),
        "removed": symbols(&comparison.removed),
        "added": symbols(&comparison.added),
        "changed": changed(&comparison.changed),
        "realigned": changed(&comparison.realigned),
    })
}

fn symbol_json(symbol: &Symbol) -> Json {
    let properties = symbol.properties();
    properties
        .map(|(key, value)| (key, value_json(&value)))
        .collect()
}

fn changed_json(changed: &ChangedSymbol) -> Json {
    let changes = changed.changes.iter();
    json!({
        "symbol": symbol_json(changed.symbol),
        "changes": changes.map(|it| change_json(it, value_json)).collect::<Json>(),
    })
}

fn change_json<T>(change: &Change<T>, to_json: impl Fn(&T) -> Json) -> Json {
    json!({
        "key": change.key,
        "expected": change.expected.as_ref().map(&to_json),
        "found": change.found.as_ref().map(&to_json),
    })
}

fn value_json(value: &Value) -> Json {
    match *value {
        Value::Text(text) => text.into(),
        Value::Number(number) => number.into(),
        Value::Flag(flag) => flag.into(),
    }
}
