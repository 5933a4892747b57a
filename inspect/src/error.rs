//! What can go wrong.

use std::{fmt, io};

use crate::limits::Limit;
use crate::text::Escaped;

/// The result of reading a binary.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a binary could not be read. The message does not name the file, and escapes text from it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system could not read the file.
    #[error("{}", unreadable(.0))]
    Io(#[from] io::Error),
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The file is in no object format.
    #[error("this is not an ELF, PE or Mach-O binary")]
    NotABinary,
    /// The file's headers describe more than it holds.
    #[error("the file is truncated: its headers describe more than its {size} bytes")]
    Truncated {
        /// The file's size.
        size: usize,
    },
    /// The file is sound, but of a kind that cannot be read. The text is a whole message.
    #[error("{}", Escaped(.0))]
    Unsupported(String),
    /// Something in the file contradicts the format.
    #[error("the binary is damaged: {}", Escaped(.0))]
    Damaged(String),
    /// A later release of linkage wrote the file.
    #[error(
        "the binary uses version {version} of linkage's format, and this reader knows version {}; \
         update linkage-inspect",
        linkage::format::unloaded::VERSION
    )]
    TooNew {
        /// The version of the format that it has.
        version: u32,
    },
    /// Reading on would pass a limit.
    #[error("this passes the limit of {0}")]
    Limit(Limit),
    /// The file has no sets.
    #[error("the binary has no linkage sets")]
    NoSets,
    /// The set, or the init or fini functions, with this name exist only in a running program.
    #[error(
        "the binary was built with the portable back end, which gathers {} at run time; \
         to read them from the file, build without `--cfg linkage_portable`",
        Escaped(.0)
    )]
    FilledAtRunTime(String),
    /// The linker laid a set out so that the program itself refuses to read it.
    #[error("`{}` cannot be read: {reason}", Escaped(set))]
    Mislinked {
        /// The set's path.
        set: String,
        /// What happened, and the remedy.
        reason: &'static str,
    },
    /// Nothing has the name that was asked for.
    #[error("there is no {what} `{}`{}", Escaped(name), choices(known))]
    NotFound {
        /// What was looked for, such as `set`.
        what: &'static str,
        /// The name.
        name: String,
        /// The names that exist.
        known: Vec<String>,
    },
    /// Several sets have the name that was asked for.
    #[error("`{}` names several sets{}", Escaped(name), choices(candidates))]
    Ambiguous {
        /// The name.
        name: String,
        /// A name for each that selects only it.
        candidates: Vec<String>,
    },
}

impl Error {
    pub(crate) fn damaged(reason: impl fmt::Display) -> Self {
        Self::Damaged(reason.to_string())
    }
}

fn unreadable(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        _ => format!("cannot read the file: {error}"),
    }
}

/// The end of a message that offers `names`, one on each line.
pub(crate) fn choices(names: &[String]) -> String {
    let lines: String = names
        .iter()
        .map(|name| format!("\n{}", Escaped(name)))
        .collect();
    match names {
        [] => ", nor any other".to_owned(),
        _ => format!("; choose one of:{lines}"),
    }
}

impl From<crate::stub::Error> for Error {
    fn from(error: crate::stub::Error) -> Self {
        Self::damaged(error)
    }
}

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Self {
        Self::damaged(error)
    }
}
