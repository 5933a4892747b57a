//! Why a check could not be made.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a check could not be made.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    File {
        /// The file.
        path: PathBuf,
        /// What was wrong.
        error: crate::Error,
    },
    /// Cargo did not start.
    CannotRunCargo(io::Error),
    /// Cargo failed, and has said why on standard error.
    CargoFailed,
    /// The build made only Rust libraries, which hold no sets yet.
    NothingLinked,
    /// Cargo used this file without having compiled it through the wrapper.
    UnrecordedBuild(PathBuf),
}

impl Error {
    pub(super) fn binary(path: &Path) -> impl Fn(crate::Error) -> Self {
        move |error| Self::File {
            path: path.to_owned(),
            error,
        }
    }

    pub(super) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::binary(path)(error.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File { path, error } => write!(f, "{}: {error}", path.display()),
            Self::CannotRunCargo(error) => write!(f, "cannot run cargo: {error}"),
            Self::CargoFailed => f.write_str("cargo failed, so nothing was checked"),
            Self::NothingLinked => f.write_str(
                "the build made no program, shared library or static library; \
                 choose some, as in `linkage check -- --all-targets`",
            ),
            Self::UnrecordedBuild(path) => write!(
                f,
                "there is no record of how {} was built; \
                 remove `linkage-check` from cargo's target folder, and try again",
                path.display()
            ),
        }
    }
}

impl std::error::Error for Error {}
