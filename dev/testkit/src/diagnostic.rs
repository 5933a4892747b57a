//! The errors and warnings that rustc reports, read from cargo's JSON.

use std::fmt;
use std::path::Path;

use serde_json::Value;

/// An error or a warning.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The name of the library or program that was being compiled.
    pub target: String,
    /// Whether it stops the build.
    pub is_error: bool,
    /// An error code such as `E0308`, or a lint's name. What a macro reports itself has neither.
    pub code: Option<String>,
    /// Its first line, without the level and the code.
    pub message: String,
    /// Where it points in the package. For code that another crate's macro wrote, that is the macro's call.
    pub place: Option<Place>,
    /// All of it, as a terminal shows it.
    pub rendered: String,
}

/// A position in a fixture's sources.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file, relative to the package.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column, from 1.
    pub column: usize,
}

impl Diagnostic {
    /// Reads one of cargo's messages, unless it is of another kind.
    pub(crate) fn parse(message: &Value) -> Option<Self> {
        let (target, message) = (&message["target"]["name"], message.get("message")?);
        let level = message["level"].as_str()?;
        if level == "failure-note" {
            return None;
        }
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let mut spans = message["spans"].as_array()?.iter();
        Some(Self {
            target: text(target)?,
            is_error: level.starts_with("error"),
            code: text(&message["code"]["code"]),
            message: text(&message["message"])?,
            place: spans
                .find(|span| span["is_primary"] == true)
                .and_then(Place::of),
            rendered: text(&message["rendered"])?,
        })
    }

    /// The line of [`place`](Self::place).
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }
}

impl Place {
    fn of(span: &Value) -> Option<Self> {
        let file = span["file_name"].as_str()?;
        // Cargo gives rustc relative paths only for the workspace's own files.
        if Path::new(file).has_root() || file.starts_with('<') {
            return Self::of(&span["expansion"]["span"]);
        }
        Some(Self {
            file: file.replace('\\', "/"),
            line: span["line_start"].as_u64()? as usize,
            column: span["column_start"].as_u64()? as usize,
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}
