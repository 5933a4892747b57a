//! What stops the work, and what deserves a remark.

use std::fmt::{self, Display};

use crate::escape::Escaped;

/// Why an interface could not be read, merged or written. Its message is one line, safe to show.
#[derive(Clone, Debug, PartialEq, Eq)]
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

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with a formatted message.
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::Error::new(format_args!($($message)*)))
    };
}
pub(crate) use fail;

/// Something that was done as asked, but that may spoil a link.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// This input goes on after its first YAML document.
    LaterDocuments(String),
    /// [`Dialect::Llvm`](super::Dialect::Llvm) dropped this many unique symbols.
    UniqueSymbolsDropped(usize),
    /// An ELF stub has variables of unknown size, of which this is the first.
    UnsizedVariable(String),
    /// A TBD file has no install name.
    NoInstallName,
}

impl Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LaterDocuments(input) => write!(
                formatter,
                "{}: only the first YAML document is read; to merge several, give each its own file",
                Escaped(input)
            ),
            Self::UniqueSymbolsDropped(count) => write!(
                formatter,
                "llvm-ifs's format has no unique symbols, so it leaves out {count}, which C++ programs may need"
            ),
            Self::UnsizedVariable(name) => write!(
                formatter,
                "variables such as `{}` have no size in the stub, so only code compiled with -fPIC can use them",
                Escaped(name)
            ),
            Self::NoInstallName => formatter.write_str(
                "the TBD file has no install name, so programs will not find the library; set one with --soname",
            ),
        }
    }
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
