//! Who registered an entry.

use std::fmt;

use serde::Serialize;

use crate::{Memory, Registration};

/// Where an entry came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Origin {
    /// The path of its static or function, or of its module if it has no name of its own.
    pub path: String,
    /// Its `file:line`, with `:column` in an ordered set or a map. A plain set's needs debug information, and
    /// is looked up only for an entry without a name.
    pub source: Option<String>,
}

impl Origin {
    /// Of the static at `address`. A stripped file does not say.
    pub(crate) fn of_static(memory: &dyn Memory, address: u64) -> Option<Self> {
        let (file, address) = memory.locate(address)?;
        let symbol = file.names_at(address).find(|name| !is_bound(name))?;
        Some(match symbol.strip_suffix("::__LINKAGE_ENTRY") {
            Some(scope) => Self {
                path: written_scope(scope).to_owned(),
                source: file.source_of(address),
            },
            None => Self {
                path: symbol,
                source: None,
            },
        })
    }
}

/// Whether the symbol only marks where a section starts or ends.
pub(crate) fn is_bound(symbol: &str) -> bool {
    ["__start_", "__stop_", "section$"]
        .iter()
        .any(|prefix| symbol.starts_with(prefix))
        || symbol.ends_with("__LINKAGE_MARKER")
}

/// Drops the constants that the macros wrap their items in, whose names start with an underscore.
pub(crate) fn written_scope(mut scope: &str) -> &str {
    while let Some((outer, _)) = scope
        .rsplit_once("::")
        .filter(|(_, last)| last.starts_with('_'))
    {
        scope = outer;
    }
    scope
}

impl From<&Registration<'_>> for Origin {
    fn from(registration: &Registration) -> Self {
        let source = registration.source();
        let parts = [source.module, source.name].map(String::from_utf8_lossy);
        Self {
            path: parts.join("::").trim_end_matches("::").to_owned(),
            source: Some(registration.location()),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)?;
        self.source
            .iter()
            .try_for_each(|source| write!(f, " at {source}"))
    }
}
