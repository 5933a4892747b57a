//! Leaving parts of an interface out.

use std::str::FromStr;

use super::aliases;
use crate::error::fail;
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
            let excluded = |name: &str| filter.exclude.iter().any(|it| it.0.matches(name));
            self.symbols.retain(|symbol| !excluded(&symbol.name));
            aliases::elect_leaders(&mut self.symbols);
        }
    }
}

/// A glob for whole symbol names: `*`, `?`, `[a-z]`, `[!a-z]` or `[^a-z]`, and `\` before a literal.
#[derive(Clone, Debug)]
pub struct Pattern(glob::Pattern);

impl FromStr for Pattern {
    type Err = Error;

    /// Respells what the `glob` crate reads otherwise than llvm-ifs: `\`, `[^` and `**`.
    fn from_str(pattern: &str) -> Result<Self, Error> {
        let mut respelt = String::new();
        let mut characters = pattern.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\\' => match characters.next() {
                    Some(literal) => respelt += &glob::Pattern::escape(&literal.to_string()),
                    None => fail!("the pattern ends in a stray `\\`"),
                },
                '*' if characters.peek() == Some(&'*') => {}
                '[' => {
                    respelt.push('[');
                    respelt.extend(characters.next_if(|&c| c == '^' || c == '!').map(|_| '!'));
                    // Right after `[` or `[!`, a `]` is a member of the class and does not close it.
                    respelt.extend(characters.next());
                    while let Some(member) = characters.next_if(|&c| c != ']') {
                        respelt.push(member);
                    }
                }
                _ => respelt.push(character),
            }
        }
        match glob::Pattern::new(&respelt) {
            Ok(pattern) => Ok(Self(pattern)),
            Err(error) => fail!("{}", error.msg),
        }
    }
}
