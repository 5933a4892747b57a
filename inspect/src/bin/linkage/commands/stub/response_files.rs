//! `@file` arguments, which build systems pass when a command line would be too long.

use std::ffi::OsString;
use std::path::Path;

use super::source::Source;
use crate::output::outcome::{About, Failure};

/// Files may name each other, and so themselves.
const MOST_FILES: usize = 256;

/// The command line, with each `@file` after `stub` replaced by the words in that file.
pub fn with_response_files(words: Vec<OsString>) -> Result<Vec<OsString>, Failure> {
    if words.get(1).is_none_or(|subcommand| subcommand != "stub") {
        return Ok(words);
    }
    let (mut expanded, mut files) = (Vec::new(), 0);
    let mut pending: Vec<_> = words.into_iter().rev().collect();
    while let Some(word) = pending.pop() {
        // As for llvm-ifs, a word that names no file stays, since `@rpath/libdemo.dylib` is a library's name.
        let path = word
            .to_str()
            .and_then(|word| word.strip_prefix('@'))
            .map(Path::new);
        let Some(path) = path.filter(|path| path.exists()) else {
            expanded.push(word);
            continue;
        };
        files += 1;
        if files > MOST_FILES {
            return Err(format!(
                "more than {MOST_FILES} response files; does one name itself?"
            ))
            .about(path.display());
        }
        pending.extend(words_in(path)?.into_iter().rev().map(OsString::from));
    }
    Ok(expanded)
}

fn words_in(path: &Path) -> Result<Vec<String>, Failure> {
    let source = Source::open(path)?;
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(source.input(None).bytes);
    if malformed {
        return Err(format!("the text is not valid {}", encoding.name())).about(path.display());
    }
    shlex::split(&text.replace("\r\n", "\n").replace('\r', "\n"))
        .ok_or("a quotation mark is never closed")
        .about(path.display())
}
