//! Makes text from a binary safe to show.

use std::fmt::{self, Display};

/// Whether a terminal would act on `character`, or reorder the line around it, instead of showing it.
pub fn is_hazardous(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        )
}

/// Shows text on one line, with each [hazardous](is_hazardous) character as a Rust escape.
///
/// ```
/// use linkage_inspect::text::Escaped;
///
/// assert_eq!(Escaped("é\x1b[2J\n").to_string(), r"é\u{1b}[2J\n");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = 0;
        for (index, hazard) in self.0.match_indices(is_hazardous) {
            write!(
                formatter,
                "{}{}",
                &self.0[shown..index],
                hazard.escape_default()
            )?;
            shown = index + hazard.len();
        }
        formatter.write_str(&self.0[shown..])
    }
}

/// Shows bytes in hexadecimal, with the given separator between them.
#[derive(Clone, Copy, Debug)]
pub struct Hex<'a>(pub &'a [u8], pub &'a str);

impl Display for Hex<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(bytes, separator) = *self;
        let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
        let mut text = String::new();
        // A write for each byte would be several times slower.
        for (index, chunk) in bytes.chunks(1024).enumerate() {
            text.clear();
            for byte in chunk {
                text.push_str(separator);
                text.extend([digit(byte >> 4), digit(byte & 0xf)]);
            }
            formatter.write_str(&text[if index == 0 { separator.len() } else { 0 }..])?;
        }
        Ok(())
    }
}
