//! Why a check could not be made.

use std::io;
use std::path::{Path, PathBuf};

use crate::project;

/// Why a check could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    #[error("{}: {error}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What was wrong.
        error: crate::Error,
    },
    /// Cargo did not start.
    #[error("cannot run cargo: {0}")]
    CannotRunCargo(io::Error),
    /// Cargo failed, and has said why on standard error.
    #[error("cargo failed, so nothing was checked")]
    CargoFailed,
    /// The build made only Rust libraries, which hold no sets yet.
    #[error(
        "the build made no program, shared library or static library; choose some, as in `linkage check -- --all-targets`"
    )]
    NothingLinked,
    /// Cargo used this file without having compiled it through the wrapper.
    #[error(
        "there is no record of how {} was built; remove `linkage-check` from cargo's target folder, and try again",
        .0.display()
    )]
    UnrecordedBuild(PathBuf),
    /// A manifest's allowances, or cargo's configuration, are not valid.
    #[error("{place}: {reason}")]
    Configuration {
        /// The file and the table.
        place: String,
        /// What was wrong.
        reason: String,
    },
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

    pub(super) fn configuration(place: impl ToString, reason: impl ToString) -> Self {
        Self::Configuration {
            place: place.to_string(),
            reason: reason.to_string(),
        }
    }
}

impl From<project::Error> for Error {
    fn from(error: project::Error) -> Self {
        match error {
            project::Error::CannotRunCargo(error) => Self::CannotRunCargo(error),
            _ => Self::CargoFailed,
        }
    }
}
