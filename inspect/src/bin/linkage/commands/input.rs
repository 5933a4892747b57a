//! The file that a command reads.

use std::path::Path;

use linkage_inspect::Image;

use crate::output::outcome::{About, Failure, remark};

/// Opens a binary. Taking one part of a fat file unasked is worth a remark.
pub fn open(file: &Path, architecture: Option<&str>) -> Result<Image, Failure> {
    let image = Image::open_architecture(file, architecture).about(file.display())?;
    if architecture.is_none() && !image.other_architectures().is_empty() {
        let (own, others) = (
            image.architecture(),
            image.other_architectures().join(" or "),
        );
        remark(
            "note",
            format_args!("reading the {own} part of a fat file; `--arch` chooses {others}"),
        );
    }
    Ok(image)
}
