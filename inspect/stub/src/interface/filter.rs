//! Leaving parts of an interface out.

use std::str::FromStr;

use globset::{GlobBuilder, GlobSet};

use super::aliases;
use crate::{Error, Interface};

/// What to remove from an interface.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Remove the symbols that the library only refers to.
    pub strip_undefined: bool,
    /// Remove the list of needed libraries.
    pub strip_needed: bool,
    /// Remove sizes, and alignments with them.
    pub strip_size: bool,
    /// Remove every version of the names that match.
    pub exclude: Vec<Pattern>,
}

impl Interface<'_> {
    /// Removes what `filter` names.
    pub fn filter(&mut self, filter: &Filter) {
        if filter.strip_needed {
            self.needed.clear();
        }
        if filter.strip_size {
            for symbol in &mut self.symbols {
                (symbol.size, symbol.align) = (None, None);
            }
        }
        if filter.strip_undefined {
            self.symbols.retain(|symbol| !symbol.undefined);
        }
        if !filter.exclude.is_empty() {
            let excluded = |name: &str| filter.exclude.iter().any(|it| it.matches(name));
            self.symbols.retain(|symbol| !excluded(&symbol.name));
            aliases::elect_leaders(&mut self.symbols);
        }
    }
}

/// A glob for whole symbol names: `*`, `?`, `[a-z]`, `[!a-z]` or `[^a-z]`, and `\` before a literal.
#[derive(Clone, Debug)]
pub struct Pattern(GlobSet);

impl Pattern {
    /// Whether the whole of `name` matches.
    pub fn matches(&self, name: &str) -> bool {
        self.0.is_match(name)
    }
}

impl FromStr for Pattern {
    type Err = Error;

    /// Respells what means more to `globset` than to llvm-ifs: braces and `**`.
    fn from_str(pattern: &str) -> Result<Self, Error> {
        let mut respelt = String::new();
        let mut characters = pattern.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '*' if characters.peek() == Some(&'*') => continue,
                '{' | '}' => respelt.push('\\'),
                _ => {}
            }
            respelt.push(character);
            if character == '\\' {
                respelt.extend(characters.next());
            } else if character == '[' {
                respelt.extend(characters.next_if(|c| matches!(c, '^' | '!')));
                // A `]` that comes first is a member of the class, and does not close it.
                respelt.extend(characters.next());
                respelt.extend(std::iter::from_fn(|| characters.next_if(|&c| c != ']')));
            }
        }
        let glob = GlobBuilder::new(&respelt).backslash_escape(true).build();
        glob.and_then(|glob| GlobSet::new([glob]))
            .map(Self)
            .map_err(|error| Error::new(error.kind()))
    }
}
