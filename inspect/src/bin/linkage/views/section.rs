//! A section's bytes, with each pointer on a line of its own.

use std::io::{self, Write};

use linkage_inspect::SectionDump;
use linkage_inspect::text::Hex;
use linkage_inspect::value::RawPointer;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::counted;
use crate::output::{FAINT, HEADING, NAME, Output};

const BYTES_PER_LINE: usize = 16;

pub fn write(output: &mut Output, name: &str, section: &SectionDump) -> io::Result<()> {
    let bytes = &section.contents.bytes;
    let place = section.address.map_or("not loaded".to_owned(), |address| {
        format!("at {address:#x}")
    });
    output.line(
        HEADING,
        &format!(
            "{name}: {}, {place}",
            counted(bytes.len() as u64, "byte", "bytes")
        ),
    )?;
    let digits = format!("{:x}", bytes.len()).len().max(4);
    let mut pointers = section.contents.pointers.iter().peekable();
    let mut offset = 0;
    while offset < bytes.len() {
        let pointer = pointers.next_if(|pointer| pointer.offset == offset);
        let plain_end = pointers
            .peek()
            .map_or(bytes.len(), |next| next.offset)
            .min(offset + BYTES_PER_LINE);
        let line = &bytes[offset..pointer.map_or(plain_end, |pointer| offset + pointer.size)];
        let (style, meaning) = match pointer {
            Some(pointer) => (NAME, target(pointer)),
            None => (
                FAINT,
                line.iter()
                    .map(|&byte| {
                        if byte.is_ascii_graphic() {
                            char::from(byte)
                        } else {
                            '.'
                        }
                    })
                    .collect(),
            ),
        };
        let (hex, meaning) = (Hex(line, " ").to_string(), output.paint(style, &meaning));
        writeln!(
            output,
            "{offset:0digits$x}  {hex:width$} {meaning}",
            width = 3 * BYTES_PER_LINE
        )?;
        offset += line.len();
    }
    Ok(())
}

fn target(RawPointer { target, text, .. }: &RawPointer) -> String {
    match text {
        Some(text) => format!("-> {target} {text:?}"),
        None => format!("-> {target}"),
    }
}

pub struct Json<'a>(pub &'a SectionDump<'a>);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let SectionDump { address, contents } = self.0;
        let mut object = out.serialize_map(Some(3))?;
        object.serialize_entry("address", &address.map(|address| format!("{address:#x}")))?;
        object.serialize_entry("bytes", &format_args!("{}", Hex(&contents.bytes, "")))?;
        object.serialize_entry("pointers", &contents.pointers)?;
        object.end()
    }
}
