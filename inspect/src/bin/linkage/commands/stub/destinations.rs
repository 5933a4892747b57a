//! Writes the outputs, each whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::STANDARD_STREAM;
use crate::output::Output;
use crate::output::outcome::{About, Failure};

/// The contents of one output.
pub struct Rendered<'a> {
    pub path: &'a Path,
    pub bytes: Vec<u8>,
}

/// What is left to do for an output once nothing is likely to fail.
enum Step {
    Nothing,
    Print,
    /// To a device or a pipe, such as `/dev/null`, which must not be replaced.
    Stream(File),
    Rename(NamedTempFile, PathBuf),
}

/// Prepares every output before it replaces any.
pub fn write(outputs: &[Rendered], if_changed: bool, stdout: &mut Output) -> Result<(), Failure> {
    let mut steps = Vec::new();
    for (index, output) in outputs.iter().enumerate() {
        let step = prepare(output, if_changed).about(output.path.display())?;
        let is_repeated = outputs[..index].iter().any(|it| it.path == output.path);
        if is_repeated && !matches!(step, Step::Print | Step::Stream(_)) {
            return Err("two outputs cannot share one file").about(output.path.display());
        }
        steps.push(step);
    }
    for (output, step) in outputs.iter().zip(steps) {
        match step {
            Step::Nothing => Ok(()),
            Step::Print => stdout.write_all(&output.bytes),
            Step::Stream(mut stream) => stream.write_all(&output.bytes),
            Step::Rename(file, path) => file.persist(path).map(drop).map_err(io::Error::from),
        }
        .about(output.path.display())?;
    }
    Ok(())
}

fn prepare(output: &Rendered, if_changed: bool) -> io::Result<Step> {
    let Rendered { path, ref bytes } = *output;
    if path == Path::new(STANDARD_STREAM) {
        return Ok(Step::Print);
    }
    let (path, permissions) = match fs::metadata(path) {
        Ok(old) if !old.is_file() => return Ok(Step::Stream(File::create(path)?)),
        Ok(old) if if_changed && old.len() == bytes.len() as u64 && fs::read(path)? == *bytes => {
            return Ok(Step::Nothing);
        }
        // A symbolic link stays, and the file that it names is replaced.
        Ok(old) => (fs::canonicalize(path)?, Some(old.permissions())),
        Err(_) => (path.to_owned(), None),
    };

    let folder = path.parent().unwrap_or(Path::new(""));
    // `File::create_new` gives the usual permissions, where a temporary file would be private.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file_mut().write_all(bytes)?;
    Ok(Step::Rename(file, path))
}
