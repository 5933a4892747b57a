//! Names that are unique within a program, and that stay the same under unrelated edits.

pub mod compilation;
pub mod position;
mod submissions;

use proc_macro2::{Ident, Literal, Span};

use compilation::repeats;
use position::Position;

/// The hash of a declaration.
#[derive(Clone, Copy)]
pub struct Identity(pub u64);

impl Identity {
    /// 64-bit FNV-1a over the parts, each followed by a NUL.
    pub fn hash(parts: &[&str]) -> Self {
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        for part in parts {
            for &byte in part.as_bytes() {
                hash = (hash ^ byte as u64).wrapping_mul(PRIME);
            }
            hash = hash.wrapping_mul(PRIME);
        }
        Self(hash)
    }

    /// A new identity for the item `name`. `purpose` keeps apart the counts of unrelated kinds of item.
    pub fn new(purpose: &str, name: &Ident) -> Self {
        Self::of_text(purpose, &name.to_string(), name.span())
    }

    /// The same for what is spelt `name` at `span`.
    pub fn of_text(purpose: &str, name: &str, span: Span) -> Self {
        let key = format!("{purpose}:{}:{name}", file_of(span));
        Self::within_crate(&key, repeats(key.clone()))
    }

    fn within_crate(key: &str, repeats: usize) -> Self {
        Self::hash(&[
            &compilation::this_crate().text(),
            RELEASE,
            key,
            &repeats.to_string(),
        ])
    }

    /// Ten base-36 digits, which leaves room for a prefix in a Mach-O section's name.
    pub fn text(self) -> String {
        let (mut text, mut rest) = (String::new(), self.0);
        while text.len() < 10 {
            text.push(b"0123456789abcdefghijklmnopqrstuvwxyz"[(rest % 36) as usize] as char);
            rest /= 36;
        }
        text
    }

    pub fn number(self) -> Literal {
        Literal::u64_unsuffixed(self.0)
    }
}

/// Two releases of `linkage` in one crate count apart, so each needs names of its own.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

const PRIME: u64 = 0x0100_0000_01b3;

fn file_of(span: Span) -> String {
    match proc_macro::is_available() {
        true => compilation::file_name(&span.unwrap().file()).to_owned(),
        false => String::new(),
    }
}

/// One registration: an entry, an override, or an item that is kept.
pub struct Site {
    /// The item's name; empty for `submit!`.
    pub label: String,
    /// Orders the entries that share a module, position and name.
    pub ordinal: u32,
    pub package: String,
    /// Letters and digits that no other site of the program has.
    pub anchor: String,
    /// Where its attribute is, if no other entry is there too.
    pub position: Option<Position>,
}

impl Site {
    pub fn named(label: String) -> Self {
        let key = format!("site:{label}");
        let ordinal = repeats(key.clone()) as u32;
        Self {
            anchor: Identity::within_crate(&key, ordinal as usize).text(),
            ordinal,
            label,
            package: compilation::package(),
            position: None,
        }
    }

    pub fn at(self, position: Option<Position>) -> Self {
        Self { position, ..self }
    }

    /// The site of the current call of `submit!`, whose input begins at `start`.
    pub fn unnamed(start: Span) -> Self {
        let site = Self::named(String::new());
        let ordinal = compilation::memory().map_or(0, |mut memory| memory.submissions.next(start));
        Self { ordinal, ..site }
    }

    /// Letters and digits that differ between the entries of one name, as when a static is in two sets.
    pub fn word(&self) -> String {
        Identity::hash(&[RELEASE, &self.label, &self.ordinal.to_string()]).text()
    }

    /// Letters and digits that no other call of `submit!` in the crate gets, and that edits of other files leave
    /// alone. `None` in an editor, which cannot count.
    pub fn unique_word(&self, start: Span) -> Option<String> {
        // Without the crate's identity, an error that quotes it reads the same on every compiler.
        let key = format!("submit:{}:{}", file_of(start), self.ordinal);
        let count = compilation::memory()?.repeats(key.clone()).to_string();
        Some(Identity::hash(&[RELEASE, &key, &count]).text())
    }

    /// The anchor, if the linker could leave this crate's object files out without it.
    pub fn needed_anchor(&self) -> Option<&str> {
        (!compilation::is_linked_directly()).then_some(&self.anchor)
    }

    /// All but the anchor, as one word.
    pub fn text(&self) -> String {
        let (line, column) = self.position.unwrap_or_default();
        format!(
            "{}:{line}:{column}:{}:{}",
            self.ordinal, self.label, self.package
        )
    }

    pub fn from_text(text: &str, anchor: String) -> Option<Self> {
        let mut parts = text.splitn(5, ':');
        Some(Self {
            ordinal: parts.next()?.parse().ok()?,
            position: Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
                .filter(|&(line, _)| line != 0),
            label: parts.next()?.to_owned(),
            package: parts.next()?.to_owned(),
            anchor,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Identity;

    #[test]
    fn the_hash_is_fnv_1a_with_a_nul_after_each_part() {
        // The published value for "a\0".
        assert_eq!(Identity::hash(&["a"]).0, 0x089b_e207_b544_f1e4);
    }

    #[test]
    fn the_text_starts_with_the_lowest_digit() {
        assert_eq!(Identity(36 * 35 + 1).text(), "1z00000000");
    }
}
