//! Opens the files that a user names.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use crate::{Result, limits};

/// Opens a file or a pipe. A pipe that nothing writes to is an error, where [`File::open`] would wait for ever.
pub fn open(path: &Path) -> io::Result<BufReader<File>> {
    #[cfg(unix)]
    {
        use rustix::fs::{Mode, OFlags};
        use std::io::BufRead;
        use std::os::unix::fs::FileTypeExt;

        let flags = OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NONBLOCK;
        let file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
        rustix::fs::fcntl_setfl(&file, OFlags::empty())?;
        let is_pipe = file.metadata()?.file_type().is_fifo();
        let mut reader = BufReader::new(file);
        if is_pipe && reader.fill_buf()?.is_empty() {
            return Err(io::Error::other("it is a pipe that nothing writes to"));
        }
        Ok(reader)
    }
    #[cfg(not(unix))]
    File::open(path).map(BufReader::new)
}

/// Reads a file. `check_start` sees its first bytes, so that a huge or endless file of another kind is
/// refused at once.
pub(crate) fn read(path: &Path, check_start: impl FnOnce(&[u8]) -> Result<()>) -> Result<Vec<u8>> {
    let mut reader = open(path)?;
    let mut bytes = Vec::new();
    reader.by_ref().take(64).read_to_end(&mut bytes)?;
    check_start(&bytes)?;
    let size = limits::FILE.admit(reader.get_ref().metadata()?.len())?;
    bytes.try_reserve_exact(size).map_err(io::Error::from)?;
    reader.take(limits::FILE.most).read_to_end(&mut bytes)?;
    limits::FILE.admit(bytes.len() as u64)?;
    Ok(bytes)
}
