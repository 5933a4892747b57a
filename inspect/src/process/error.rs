//! Why a process could not be opened.

use std::{fmt, io};

/// Why a process could not be opened. The message does not name it.
#[derive(Debug)]
#[non_exhaustive]
pub enum OpenError {
    /// This system is not Linux.
    NotLinux,
    /// No process has the id.
    Missing,
    /// The caller may not read its memory.
    Denied,
    /// It has exited, or is a kernel thread.
    NoMemory,
    /// `/proc` failed in another way.
    Io(io::Error),
}

impl From<io::Error> for OpenError {
    fn from(error: io::Error) -> Self {
        /// What `/proc` gives for a process that exits between two calls.
        const ESRCH: i32 = 3;
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            io::ErrorKind::PermissionDenied => Self::Denied,
            _ if error.raw_os_error() == Some(ESRCH) => Self::NoMemory,
            _ => Self::Io(error),
        }
    }
}

impl fmt::Display for OpenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotLinux => "a running process can be read only on Linux; name its file instead",
            Self::Missing => "there is no such process",
            Self::Denied => {
                "permission denied; reading a process takes what attaching a debugger does: \
                 root or CAP_SYS_PTRACE, or the same user with kernel.yama.ptrace_scope = 0"
            }
            Self::NoMemory => "it has no memory to read: it has exited, or is a kernel thread",
            Self::Io(error) => return write!(f, "cannot read it: {error}"),
        })
    }
}

impl std::error::Error for OpenError {}
