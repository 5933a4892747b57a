//! Typed values from the YAML parser's events. No tree is built, so memory stays near the size of the result.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use saphyr_parser::{Event, Parser, ScalarStyle, Span, StrInput};

use super::one_per_line::BareWords;
use crate::Error;
use crate::keys::{Key, nearest};

/// The events of one text, with one of them in view.
pub(super) struct Events<'t> {
    source: Source<'t>,
    ahead: (Event<'t>, Span),
    /// The place of the event that was taken last.
    taken: Span,
}

enum Source<'t> {
    Yaml(Box<Parser<'t, StrInput<'t>>>),
    Words(BareWords<'t>),
}

/// The keys that a mapping has had so far.
pub(super) struct Mapping {
    seen: u32,
    /// The line that it starts on.
    pub line: usize,
}

impl Mapping {
    pub fn has(&self, key: impl Key) -> bool {
        self.seen & key.bit() != 0
    }

    pub fn require<K: Key + std::fmt::Debug>(&self, key: K) -> Result<(), Error> {
        if self.has(key) {
            return Ok(());
        }
        Err(on_line(self.line, format!("the key `{key:?}` is missing")))
    }
}

pub(super) fn on_line(line: usize, message: impl Display) -> Error {
    Error::new(format_args!("line {line}: {message}"))
}

impl<'t> Events<'t> {
    pub fn new(text: &'t str) -> Self {
        Self {
            source: Source::Yaml(Box::new(Parser::new_from_str(text))),
            ahead: (Event::Nothing, Span::default()),
            taken: Span::default(),
        }
    }

    /// With the start of their mapping in view.
    pub fn of_words(words: BareWords<'t>) -> Self {
        Self {
            source: Source::Words(words),
            ahead: (Event::MappingStart(0, None), Span::default()),
            taken: Span::default(),
        }
    }

    /// Goes to the first document's value.
    pub fn open(&mut self) -> Result<(), Error> {
        while matches!(
            self.peek(),
            Event::Nothing | Event::StreamStart | Event::DocumentStart(_)
        ) {
            self.next()?;
        }
        Ok(())
    }

    /// Whether nothing follows the document's value, which has been taken.
    pub fn is_at_end(&mut self) -> bool {
        matches!(self.peek(), Event::DocumentEnd | Event::StreamEnd)
            && self.next().is_ok()
            && *self.peek() == Event::StreamEnd
    }

    pub fn peek(&self) -> &Event<'t> {
        &self.ahead.0
    }

    pub fn next(&mut self) -> Result<Event<'t>, Error> {
        let following = match &mut self.source {
            Source::Words(words) => (
                words.next_event().ok_or_else(|| Error::new(""))?,
                Span::default(),
            ),
            Source::Yaml(parser) => match parser.next_event() {
                Some(Ok(event)) => event,
                Some(Err(error)) => {
                    let message = format!("invalid YAML: {}", error.info());
                    return Err(on_line(error.marker().line(), message));
                }
                None => (Event::StreamEnd, self.ahead.1),
            },
        };
        let (event, span) = std::mem::replace(&mut self.ahead, following);
        self.taken = span;
        Ok(event)
    }

    /// An error about the event that was taken last.
    pub fn error(&self, message: impl Display) -> Error {
        on_line(self.taken.start.line(), message)
    }

    fn unexpected(&self, event: &Event, expected: &str) -> Error {
        let found = match event {
            Event::Scalar(text, ..) if text.is_empty() => "nothing".to_owned(),
            Event::Scalar(text, ..) => format!("`{text}`"),
            Event::SequenceStart(..) => "a list".to_owned(),
            Event::MappingStart(..) => "a mapping".to_owned(),
            Event::Alias(_) => "a YAML alias, which IFS does not have".to_owned(),
            _ => "nothing".to_owned(),
        };
        self.error(format_args!("expected {expected}, but found {found}"))
    }

    /// Takes the next value if it is left empty or is a YAML null.
    pub fn skip_null(&mut self) -> Result<bool, Error> {
        let is_null = matches!(
            self.peek(),
            Event::Scalar(text, ScalarStyle::Plain, ..) if matches!(&**text, "" | "~" | "null")
        );
        if is_null {
            self.next()?;
        }
        Ok(is_null)
    }

    pub fn mapping(&mut self, expected: &str) -> Result<Mapping, Error> {
        match self.next()? {
            Event::MappingStart(..) => Ok(Mapping {
                seen: 0,
                line: self.taken.start.line(),
            }),
            other => Err(self.unexpected(&other, expected)),
        }
    }

    /// The mapping's next key, or `None` at its end.
    pub fn key<K: Key>(&mut self, mapping: &mut Mapping) -> Result<Option<K>, Error> {
        let text = match self.next()? {
            Event::MappingEnd => return Ok(None),
            Event::Scalar(text, ..) => text,
            other => return Err(self.unexpected(&other, "a key")),
        };
        let Some(key) = K::parse(&text) else {
            let nearest = nearest(&text, K::SPELLINGS.iter().map(|it| it.0));
            return Err(self.error(format_args!(
                "unknown key `{text}`; the nearest valid key is `{nearest}`"
            )));
        };
        if mapping.has(key) {
            return Err(self.error(format_args!("the key `{text}` is given twice")));
        }
        mapping.seen |= key.bit();
        Ok(Some(key))
    }

    pub fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = Vec::new();
        if self.skip_null()? {
            return Ok(items);
        }
        match self.next()? {
            Event::SequenceStart(..) => {}
            other => return Err(self.unexpected(&other, "a list")),
        }
        while *self.peek() != Event::SequenceEnd {
            items.push(item(self)?);
        }
        self.next()?;
        Ok(items)
    }

    pub fn text(&mut self) -> Result<Cow<'t, str>, Error> {
        match self.next()? {
            Event::Scalar(text, ScalarStyle::Plain, ..) if text.contains(" /*") => {
                Err(self.error("a YAML comment starts with `#`, not `/*`"))
            }
            Event::Scalar(text, style, ..) if style != ScalarStyle::Plain || !text.is_empty() => {
                Ok(text)
            }
            other => Err(self.unexpected(&other, "a value")),
        }
    }

    /// Text to keep, without the spare capacity that the parser gives it.
    pub fn name(&mut self) -> Result<Box<str>, Error> {
        Ok((*self.text()?).into())
    }

    /// Like [`Self::name`], for a value in a mapping of `K`.
    ///
    /// llvm-ifs leaves commas unquoted, as in `{ Warning: use b, not a }`. YAML takes each further piece for a
    /// key with no value, and this joins them again.
    pub fn name_with_commas<K: Key>(&mut self) -> Result<Box<str>, Error> {
        let is_bare = matches!(self.peek(), Event::Scalar(_, ScalarStyle::Plain, ..));
        let mut text = self.text()?;
        while is_bare
            && self.ahead.1.start.line() == self.taken.end.line()
            && matches!(self.peek(), Event::Scalar(it, ScalarStyle::Plain, ..) if K::parse(it).is_none())
            && let Source::Yaml(parser) = &mut self.source
            && matches!(parser.peek(), Some(Ok((Event::Scalar(it, ScalarStyle::Plain, ..), _))) if it.is_empty())
        {
            let gap = self
                .ahead
                .1
                .start
                .col()
                .saturating_sub(self.taken.end.col());
            let joined = text.to_mut();
            joined.push(',');
            joined.extend((1..gap).map(|_| ' '));
            joined.push_str(&self.text()?);
            let piece = self.taken;
            self.next()?;
            self.taken = piece;
        }
        Ok((*text).into())
    }

    pub fn parsed<T: FromStr<Err = Error>>(&mut self) -> Result<T, Error> {
        self.text()?.parse().map_err(|error| self.error(error))
    }

    pub fn flag(&mut self) -> Result<bool, Error> {
        let text = self.text()?;
        let is_any = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(&text));
        if is_any(["true", "yes", "y", "on"]) {
            Ok(true)
        } else if is_any(["false", "no", "n", "off"]) {
            Ok(false)
        } else {
            Err(self.error(format_args!("expected true or false, but found `{text}`")))
        }
    }

    /// An unsigned number with C's prefixes, so `010` is 8.
    pub fn number<T: TryFrom<u64>>(&mut self) -> Result<T, Error> {
        let text = self.text()?;
        let (digits, radix) = match text.as_bytes() {
            [b'0', b'x' | b'X', ..] => (&text[2..], 16),
            [b'0', b'b' | b'B', ..] => (&text[2..], 2),
            [b'0', b'o', ..] => (&text[2..], 8),
            [b'0', _, ..] => (&text[1..], 8),
            _ => (&*text, 10),
        };
        let number = u64::from_str_radix(digits, radix).ok();
        number.and_then(|it| it.try_into().ok()).ok_or_else(|| {
            let bits = 8 * size_of::<T>();
            self.error(format_args!(
                "expected an unsigned {bits}-bit number, but found `{text}`"
            ))
        })
    }
}

/// [`Events::name`], in the form that an interface holds names in.
pub(super) fn read_name(events: &mut Events) -> Result<Cow<'static, str>, Error> {
    Ok(events.name()?.into_string().into())
}
