//! A section's bytes, with each pointer on a line of its own.

use std::io::{self, Write};

use linkage_inspect::SectionDump;
use linkage_inspect::text::Hex;
use linkage_inspect::value::{Raw, RawPointer};
use serde::Serialize;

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

fn target(
    RawPointer {
        target,
        text,
        concrete_type,
        ..
    }: &RawPointer,
) -> String {
    match (text, concrete_type) {
        (Some(text), _) => format!("-> {target} {text:?}"),
        (_, Some(name)) => format!("-> {target}, a vtable of {name}"),
        _ => format!("-> {target}"),
    }
}

#[derive(Serialize)]
pub struct Json<'a> {
    address: Option<String>,
    #[serde(flatten)]
    contents: &'a Raw<'a>,
}

impl<'a> From<&'a SectionDump<'a>> for Json<'a> {
    fn from(SectionDump { address, contents }: &'a SectionDump<'a>) -> Self {
        Self {
            address: address.map(|address| format!("{address:#x}")),
            contents,
        }
    }
}
