//! Opens an input.

use std::io::{self, Read};
use std::path::Path;

use linkage_inspect::input;
use linkage_inspect::stub::{Input, InputFormat};
use memmap2::Mmap;

use super::STANDARD_STREAM;
use crate::output::outcome::{About, Failure};

/// A stream has to be held in memory, and may never end.
const LARGEST_STREAM: u64 = 256 << 20;

/// The contents of a file or of standard input.
pub struct Source {
    name: String,
    contents: Box<dyn AsRef<[u8]>>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let (name, contents) = if path == Path::new(STANDARD_STREAM) {
            ("standard input".to_owned(), read_stream(io::stdin()))
        } else {
            (path.display().to_string(), read_file(path))
        };
        let contents = contents.about(&name)?;
        Ok(Self { name, contents })
    }

    pub fn input(&self, format: Option<InputFormat>) -> Input<'_> {
        Input {
            name: &self.name,
            bytes: (*self.contents).as_ref(),
            format,
        }
    }
}

/// Maps the file, as a library's dynamic tables are a small part of it.
fn read_file(path: &Path) -> io::Result<Box<dyn AsRef<[u8]>>> {
    let reader = input::open(path)?;
    if !reader.get_ref().metadata()?.is_file() {
        return read_stream(reader);
    }
    // SAFETY: the mapping is sound while nothing rewrites the file in place. As with a linker's inputs, the
    // build must see to that. This command's own outputs replace a file and never rewrite it.
    Ok(Box::new(unsafe { Mmap::map(reader.get_ref()) }?))
}

fn read_stream(stream: impl Read) -> io::Result<Box<dyn AsRef<[u8]>>> {
    let mut bytes = Vec::new();
    if stream.take(LARGEST_STREAM + 1).read_to_end(&mut bytes)? as u64 > LARGEST_STREAM {
        return Err(io::Error::other(
            "a stream is limited to 256 MiB; pass a larger library as a file",
        ));
    }
    Ok(Box::new(bytes))
}
