//! What stops the work, and what deserves a remark.

use std::fmt::{self, Display};

use crate::escape::Escaped;

/// Why an interface could not be read, merged or written. Its message is one line, safe to show.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self(Escaped(&message.to_string()).to_string())
    }

    /// Says where the error is: a file, a line or a symbol.
    pub(crate) fn within(self, place: impl Display) -> Self {
        Self::new(format_args!("{place}: {self}"))
    }
}

/// Returns an [`Error`] with a formatted message.
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::Error::new(format_args!($($message)*)))
    };
}
pub(crate) use fail;

/// Something that was done as asked, but that may spoil a link.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// This input goes on after its first YAML document.
    #[error("{}: only the first YAML document is read; to merge several, give each its own file", Escaped(.0))]
    LaterDocuments(String),
    /// [`Dialect::Llvm`](super::Dialect::Llvm) dropped this many unique symbols.
    #[error(
        "llvm-ifs's format has no unique symbols, so it leaves out {0}, which C++ programs may need"
    )]
    UniqueSymbolsDropped(usize),
    /// An ELF stub has variables of unknown size, of which this is the first.
    #[error("variables such as `{}` have no size in the stub, so only code compiled with -fPIC can use them", Escaped(.0))]
    UnsizedVariable(String),
    /// A TBD file has no install name.
    #[error(
        "the TBD file has no install name, so programs will not find the library; set one with --soname"
    )]
    NoInstallName,
}

/// Shows a value of a conflict: in backticks, or as `none`.
pub(crate) struct Shown<T>(pub Option<T>);

impl<T: Display> Display for Shown<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(value) => write!(formatter, "`{value}`"),
            None => formatter.write_str("none"),
        }
    }
}
