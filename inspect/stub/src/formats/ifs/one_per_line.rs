//! A short cut for text that ends in one symbol on each line, as every tool writes it.
//!
//! The YAML parser takes most of the time of reading. Lines that have only bare words need none, and the rest are
//! parsed one by one. On any doubt the caller parses the whole text, which also words the errors.

use saphyr_parser::{Event, ScalarStyle};

use super::events::Events;
use super::scalar::is_identifier;
use super::symbols::read_symbol;
use crate::Symbol;

const KEY: &str = "\nSymbols:";

/// Splits `text` into a document that has no symbols, and its symbols.
pub(super) fn split(text: &str) -> Option<(String, Vec<Symbol<'static>>)> {
    let (head, rest) = text.split_at(text.find(KEY)? + KEY.len());
    let rest = rest
        .strip_prefix('\r')
        .unwrap_or(rest)
        .strip_prefix('\n')?
        .trim_end_matches(['\r', '\n']);
    let lines = rest.strip_suffix("\n...").unwrap_or(rest).lines();
    let symbols = lines.map(|line| {
        let mapping = line.strip_prefix("  - ")?.trim_end_matches('\r');
        let pairs = mapping.strip_prefix("{ ")?.strip_suffix(" }")?;
        whole_symbol(Events::of_words(BareWords {
            pairs: Some(pairs),
            value: None,
        }))
        .or_else(|| {
            // To YAML a lone carriage return ends the line too.
            let mut events = (!mapping.contains('\r')).then(|| Events::new(mapping))?;
            events.open().ok()?;
            whole_symbol(events)
        })
    });
    Some((format!("{head} []\n"), symbols.collect::<Option<_>>()?))
}

fn whole_symbol(mut events: Events) -> Option<Symbol<'static>> {
    let symbol = read_symbol(&mut events).ok()?;
    events.is_at_end().then_some(symbol)
}

/// The keys and values in `Name: f, Type: Func`, then the mapping's end.
pub(super) struct BareWords<'t> {
    /// `None` once the mapping has ended.
    pairs: Option<&'t str>,
    value: Option<&'t str>,
}

impl<'t> BareWords<'t> {
    /// `None` means that the text needs a real parser.
    pub fn next_event(&mut self) -> Option<Event<'t>> {
        let word = match (self.value.take(), self.pairs) {
            (Some(value), _) => value,
            (None, None) => return Some(Event::StreamEnd),
            (None, Some("")) => {
                self.pairs = None;
                return Some(Event::MappingEnd);
            }
            (None, Some(pairs)) => {
                let (key, rest) = pairs.split_at(pairs.bytes().position(|byte| byte == b':')?);
                let rest = rest.strip_prefix(": ")?;
                let (value, rest) =
                    rest.split_at(memchr::memchr(b',', rest.as_bytes()).unwrap_or(rest.len()));
                self.value = Some(value);
                self.pairs = Some(if rest.is_empty() {
                    rest
                } else {
                    rest.strip_prefix(", ")?
                });
                key
            }
        };
        (!word.is_empty() && is_identifier(word))
            .then(|| Event::Scalar(word.into(), ScalarStyle::Plain, 0, None))
    }
}
