//! Makes text from a binary safe to show.

use std::fmt::{self, Display};

#[doc(inline)]
pub use linkage_inspect_stub::escape::{Escaped, is_hazardous};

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
