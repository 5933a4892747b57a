//! What the conformance program prints.

use std::fmt;

use serde_json::Value;

/// The program's output, with the entries of plain sets sorted so that two runs can be compared.
#[derive(Debug, PartialEq)]
pub struct Report {
    lines: Vec<Line>,
}

#[derive(Debug, PartialEq)]
enum Line {
    Text(String),
    Set(PrintedSet),
}

/// A set as the running program sees it.
#[derive(Debug, PartialEq)]
pub struct PrintedSet {
    /// Its full path.
    pub path: String,
    /// Whether the order of its entries is promised.
    pub ordered: bool,
    /// Its entries. A map's are objects with a `key` and a `value`.
    pub entries: Vec<Value>,
}

impl Report {
    /// Reads the program's standard output.
    #[track_caller]
    pub fn parse(output: &str) -> Self {
        let line = |line: &str| match line.starts_with('{') {
            true => Line::Set(PrintedSet::parse(line)),
            false => Line::Text(line.to_owned()),
        };
        Self {
            lines: output.lines().map(line).collect(),
        }
    }

    /// Every set that was printed.
    pub fn sets(&self) -> impl Iterator<Item = &PrintedSet> {
        self.lines.iter().filter_map(|line| match line {
            Line::Set(set) => Some(set),
            Line::Text(_) => None,
        })
    }

    /// Panics, showing the first line that differs, unless the two are equal.
    #[track_caller]
    pub fn assert_equals(&self, expected: &Self, context: impl fmt::Debug) {
        for index in 0..self.lines.len().max(expected.lines.len()) {
            let [printed, expected] = [self, expected].map(|report| {
                report
                    .lines
                    .get(index)
                    .map_or("(the end)".to_owned(), Line::to_string)
            });
            assert!(
                printed == expected,
                "{context:?}, line {}:\n printed: {printed}\nexpected: {expected}\n--- all output\n{self}",
                index + 1
            );
        }
    }
}

impl PrintedSet {
    fn parse(line: &str) -> Self {
        let json: Value =
            serde_json::from_str(line).unwrap_or_else(|error| panic!("{error} in {line}"));
        let mut set = Self {
            path: json["set"].as_str().expect("a path").to_owned(),
            ordered: json["ordered"].as_bool().expect("a flag"),
            entries: Vec::new(),
        };
        set.entries = set.comparable(&json["entries"]);
        set
    }

    /// Another listing of this set, such as that of `linkage dump --json`, in the order of `entries`.
    #[track_caller]
    pub fn comparable(&self, listing: &Value) -> Vec<Value> {
        let mut entries = listing.as_array().expect("an array of entries").clone();
        if !self.ordered {
            entries.iter_mut().for_each(Value::sort_all_objects);
            entries.sort_by_key(Value::to_string);
        }
        entries
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Set(set) => write!(f, "{} = {}", set.path, Value::from(set.entries.clone())),
        }
    }
}
