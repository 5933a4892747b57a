//! Reads an IFS document.

use saphyr_parser::Event;

use super::events::{Events, read_name};
use super::one_per_line;
use super::symbols::read_symbol;
use crate::error::fail;
use crate::keys::{LibraryKey, TargetKey, VersionKey};
use crate::{Error, Interface, Target, VersionDefinition, Warning};

const LARGEST_TEXT: usize = 256 << 20;

/// Reads the text in `bytes`. `name` is what a warning calls it.
pub(crate) fn read(
    name: &str,
    bytes: &[u8],
    warnings: &mut Vec<Warning>,
) -> Result<Interface<'static>, Error> {
    if bytes.len() > LARGEST_TEXT {
        fail!("this is not an ELF file, and IFS text is limited to 256 MiB");
    }
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if let Some(interface) = read_by_lines(&text).filter(|_| !malformed) {
        return Ok(interface);
    }
    let mut events = Events::new(&text);
    open_document(&mut events)?;
    if malformed {
        let valid = text.split(char::REPLACEMENT_CHARACTER).next();
        let line = valid.unwrap_or_default().split('\n').count();
        fail!("line {line}: the text is not valid {}", encoding.name());
    }

    let interface = read_library(&mut events)?;
    if !events.is_at_end() {
        warnings.push(Warning::LaterDocuments(name.to_owned()));
    }
    Ok(interface)
}

fn read_by_lines(text: &str) -> Option<Interface<'static>> {
    let (head, symbols) = one_per_line::split(text)?;
    let mut events = Events::new(&head);
    open_document(&mut events).ok()?;
    let interface = read_library(&mut events).ok()?;
    events.is_at_end().then_some(Interface {
        symbols,
        ..interface
    })
}

/// Goes to the document's mapping, and checks its tag.
fn open_document(events: &mut Events) -> Result<(), Error> {
    // Text that is not YAML gets the message below.
    let _ = events.open();
    let tag = match events.peek() {
        Event::MappingStart(_, Some(tag)) | Event::Scalar(.., Some(tag)) => tag.to_string(),
        _ => fail!("this is neither an ELF file nor IFS text, which starts with `--- !ifs-v1`"),
    };
    match &*tag {
        "!ifs-v1" => Ok(()),
        "!tapi-tbe" | "!experimental-ifs-v1" | "!experimental-ifs-v2" => fail!(
            "`{tag}` is an older format, which is not read; write `!ifs-v1` text afresh from the library"
        ),
        _ => fail!("the document's tag is `{tag}`, but IFS text has `!ifs-v1`"),
    }
}

fn read_library(events: &mut Events) -> Result<Interface<'static>, Error> {
    let mut interface = Interface::default();
    let mut mapping = events.mapping("the keys `IfsVersion` and `Symbols`")?;
    loop {
        let is_first_spelling =
            matches!(events.peek(), Event::Scalar(key, ..) if key == "IFSVersion");
        let Some(key) = events.key(&mut mapping)? else {
            break;
        };
        match key {
            LibraryKey::IfsVersion => check_version(events, is_first_spelling)?,
            LibraryKey::SoName => interface.soname = Some(read_name(events)?),
            LibraryKey::Target => read_target(events, &mut interface.target)?,
            LibraryKey::ElfFlags => interface.target.flags = Some(events.number()?),
            LibraryKey::OsAbi => interface.target.os_abi = Some(events.number()?),
            LibraryKey::NeededLibs => interface.needed = events.list(read_name)?,
            LibraryKey::VersionDefinitions => interface.versions = events.list(read_version)?,
            LibraryKey::Symbols => interface.symbols = events.list(read_symbol)?,
        }
    }
    mapping.require(LibraryKey::IfsVersion)?;
    mapping.require(LibraryKey::Symbols)?;
    Ok(interface)
}

/// The format was proposed as `IFSVersion: 1.0`, and shipped as `IfsVersion: 3.0`.
fn check_version(events: &mut Events, is_first_spelling: bool) -> Result<(), Error> {
    let version = events.text()?;
    match version.trim_end_matches(".0") {
        "3" => Ok(()),
        "1" if is_first_spelling => Ok(()),
        _ => Err(events.error(format_args!(
            "IFS version `{version}` is not supported; the version must be 3.0"
        ))),
    }
}

fn read_target(events: &mut Events, target: &mut Target) -> Result<(), Error> {
    if events.skip_null()? {
        return Ok(());
    }
    if let Event::Scalar(..) = events.peek() {
        target.triple = Some(events.text()?.into());
        return Ok(());
    }
    let mut mapping = events.mapping("a triple or a mapping")?;
    while let Some(key) = events.key(&mut mapping)? {
        match key {
            TargetKey::ObjectFormat => target.object_format = Some(events.text()?.into()),
            TargetKey::Arch => target.arch = Some(events.parsed()?),
            TargetKey::Endianness => target.endianness = Some(events.parsed()?),
            TargetKey::BitWidth => target.bit_width = Some(events.parsed()?),
        }
    }
    Ok(())
}

fn read_version(events: &mut Events) -> Result<VersionDefinition<'static>, Error> {
    let (mut name, mut parents) = Default::default();
    let mut mapping = events.mapping("a version such as `{ Name: V1 }`")?;
    while let Some(key) = events.key(&mut mapping)? {
        match key {
            VersionKey::Name => name = read_name(events)?,
            VersionKey::Parents => parents = events.list(read_name)?,
        }
    }
    mapping.require(VersionKey::Name)?;
    Ok(VersionDefinition { name, parents })
}
