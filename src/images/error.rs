//! Why an image's entries were not handed over.

use core::fmt;
use std::string::String;

/// Why [`for_each_image`](crate::Set::for_each_image) did not hand over one image's entries. Needs the `std` feature.
///
/// ```
/// use linkage::ImageError;
///
/// #[linkage::set]
/// static CODECS: linkage::Set<&str>;
///
/// linkage::submit!(CODECS, "flac");
///
/// fn main() {
///     CODECS.for_each_image(|image, codecs| match codecs {
///         Ok(codecs) => println!("{codecs:?}"),
///         Err(ImageError::Version { found, .. }) => eprintln!("skipping a plugin for {found}"),
///         Err(error) => panic!("{}: {error}", image.path().display()),
///     });
/// }
/// ```
///
/// # Platforms
/// As for [`Image`](crate::Image).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageError {
    /// The image has the set from an incompatible release of its package.
    Version {
        /// This image's release.
        expected: String,
        /// The other image's.
        found: String,
    },
    /// The two images disagree about the set.
    Layout {
        /// What differs, such as "the offset of `Command.run`".
        what: String,
        /// What it is in this image.
        expected: String,
        /// What it is in the other.
        found: String,
    },
    /// No difference was found, but part of the element could not be compared.
    Unproved {
        /// That part, such as `Command.state`.
        part: String,
        /// Why not.
        reason: &'static str,
    },
    /// Two of the image's entries have one key.
    DuplicateKey {
        /// The key and both source locations.
        message: String,
    },
    /// The image has several sets of this path and package.
    Ambiguous,
    /// The image's sets are in a format that this release cannot read, so this one may be among them.
    Format {
        /// That format's version.
        found: u8,
    },
    /// The loader would not promise to keep the image loaded.
    NotPinned,
}

impl fmt::Display for ImageError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version { expected, found } => write!(
                formatter,
                "the set's package is at version {} here and {} there",
                expected.escape_debug(),
                found.escape_debug()
            ),
            Self::Layout {
                what,
                expected,
                found,
            } => write!(
                formatter,
                "{} is {} here and {} there",
                Printable(what),
                Printable(expected),
                Printable(found)
            ),
            Self::Unproved { part, reason } => write!(
                formatter,
                "`{}` cannot be proved the same in both images, as {reason}; \
                 `for_each_image_unchecked` takes your word for it",
                Printable(part)
            ),
            Self::DuplicateKey { message } => Printable(message).fmt(formatter),
            Self::Ambiguous => {
                formatter.write_str("the image has several sets of this path and package")
            }
            Self::Format { found } => write!(
                formatter,
                "the image's sets are in format version {found}, which needs a newer linkage"
            ),
            Self::NotPinned => formatter.write_str("the loader would not keep the image loaded"),
        }
    }
}

impl core::error::Error for ImageError {}

/// Text that may come from another image, with its control characters escaped.
struct Printable<'a>(&'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .chars()
            .try_for_each(|letter| match letter.is_control() {
                true => letter.escape_debug().fmt(formatter),
                false => letter.fmt(formatter),
            })
    }
}
