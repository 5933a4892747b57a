//! JSON that is also safe to show on a terminal.

use std::io::{self, Write};

use linkage_inspect::text::is_hazardous;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::Output;

impl Output {
    /// Writes `value` as one line of JSON.
    pub fn json(&mut self, value: &impl Serialize) -> serde_json::Result<()> {
        value.serialize(&mut Serializer::with_formatter(&mut *self, TerminalSafe))?;
        writeln!(self).map_err(serde_json::Error::io)
    }
}

/// JSON only requires escapes below U+0020, but terminals act on more.
struct TerminalSafe;

impl Formatter for TerminalSafe {
    fn write_string_fragment<W>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()>
    where
        W: ?Sized + Write,
    {
        let bytes = fragment.as_bytes();
        if bytes.iter().all(|&byte| byte < 0x7f) {
            return writer.write_all(bytes);
        }
        let mut written = 0;
        for (index, hazard) in fragment.char_indices().filter(|&(_, c)| is_hazardous(c)) {
            writer.write_all(&bytes[written..index])?;
            write!(writer, "\\u{:04x}", u32::from(hazard))?;
            written = index + hazard.len_utf8();
        }
        writer.write_all(&bytes[written..])
    }
}
