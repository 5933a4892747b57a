//! Why a process could not be opened.

use std::io;

/// Why a process could not be opened. The message does not name it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// This system is not Linux.
    #[error("a running process can be read only on Linux; name its file instead")]
    NotLinux,
    /// No process has the id.
    #[error("there is no such process")]
    Missing,
    /// The caller may not read its memory.
    #[error(
        "permission denied; reading a process takes what attaching a debugger does: \
         root or CAP_SYS_PTRACE, or the same user with kernel.yama.ptrace_scope = 0"
    )]
    Denied,
    /// It has exited, or is a kernel thread.
    #[error("it has no memory to read: it has exited, or is a kernel thread")]
    NoMemory,
    /// `/proc` failed in another way.
    #[error("cannot read it: {0}")]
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
