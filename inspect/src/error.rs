//! What can go wrong.

use std::{fmt, io};

use crate::limits::Limit;
use crate::text::Escaped;

/// The result of reading a binary.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a binary could not be read. The message does not name the file, and escapes text from it.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The system could not read the file.
    Io(io::Error),
    /// The file has no bytes.
    Empty,
    /// The file is in no object format.
    NotABinary,
    /// The file's headers describe more than it holds.
    Truncated {
        /// The file's size.
        size: usize,
    },
    /// The file is sound, but of a kind that cannot be read. The text is a whole message.
    Unsupported(String),
    /// Something in the file contradicts the format.
    Damaged(String),
    /// A later release of linkage wrote the file.
    TooNew {
        /// The version of the format that it has.
        version: u32,
    },
    /// Reading on would pass a limit.
    Limit(Limit),
    /// The file has no sets.
    NoSets,
    /// The set, or the init or fini functions, with this name exist only in a running program.
    FilledAtRunTime(String),
    /// The linker laid a set out so that the program itself refuses to read it.
    Mislinked {
        /// The set's path.
        set: String,
        /// What happened, and the remedy.
        reason: &'static str,
    },
    /// Nothing has the name that was asked for.
    NotFound {
        /// What was looked for, such as `set`.
        what: &'static str,
        /// The name.
        name: String,
        /// The names that exist.
        known: Vec<String>,
    },
    /// Several sets have the name that was asked for.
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

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) if error.kind() == io::ErrorKind::NotFound => {
                f.write_str("there is no such file")
            }
            Self::Io(error) => write!(f, "cannot read the file: {error}"),
            Self::Empty => f.write_str("the file is empty"),
            Self::NotABinary => f.write_str("this is not an ELF, PE or Mach-O binary"),
            Self::Truncated { size } => {
                write!(
                    f,
                    "the file is truncated: its headers describe more than its {size} bytes"
                )
            }
            Self::Unsupported(message) => Escaped(message).fmt(f),
            Self::Damaged(reason) => write!(f, "the binary is damaged: {}", Escaped(reason)),
            Self::TooNew { version } => write!(
                f,
                "the binary uses version {version} of linkage's format, and this reader knows version {}; \
                 update linkage-inspect",
                linkage::format::REGISTRY_VERSION
            ),
            Self::Limit(limit) => write!(f, "this passes the limit of {limit}"),
            Self::NoSets => f.write_str("the binary has no linkage sets"),
            Self::FilledAtRunTime(name) => write!(
                f,
                "the binary was built with the portable back end, which gathers {} at run time; \
                 to read them from the file, build without `--cfg linkage_portable`",
                Escaped(name)
            ),
            Self::Mislinked { set, reason } => {
                write!(f, "`{}` cannot be read: {reason}", Escaped(set))
            }
            Self::NotFound { what, name, known } if known.is_empty() => {
                write!(f, "there is no {what} `{}`, nor any other", Escaped(name))
            }
            Self::NotFound { what, name, known } => {
                write!(f, "there is no {what} `{}`; choose one of:", Escaped(name))?;
                write_lines(f, known)
            }
            Self::Ambiguous { name, candidates } => {
                write!(f, "`{}` names several sets; choose one of:", Escaped(name))?;
                write_lines(f, candidates)
            }
        }
    }
}

fn write_lines(f: &mut fmt::Formatter<'_>, lines: &[String]) -> fmt::Result {
    lines
        .iter()
        .try_for_each(|line| write!(f, "\n{}", Escaped(line)))
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Self {
        Self::damaged(error)
    }
}
