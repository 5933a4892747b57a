//! Finds a set in every loaded image, by asking the loader. There is no list to keep, so nothing runs
//! when an image is loaded and nothing dangles when one is unloaded.
#![allow(
    unused_attributes,
    reason = "the first `path` that applies picks the loader"
)]

mod compare;
mod error;
mod lifetimes;
#[cfg_attr(target_vendor = "apple", path = "loader/apple.rs")]
#[cfg_attr(windows, path = "loader/windows.rs")]
#[cfg_attr(
    all(
        unix,
        not(any(target_family = "wasm", target_os = "fuchsia", target_os = "openbsd"))
    ),
    path = "loader/elf.rs"
)]
#[path = "loader/none.rs"]
mod loader;
mod sets;

use std::path::{Path, PathBuf};
use std::string::String;
use std::vec::Vec;

use crate::format::{self, Bounds, Descriptor, Presence, Text};
pub use error::ImageError;

/// Whether sets announce themselves, and the loader can be asked for them.
const FINDS_IMAGES: bool = loader::EXISTS && holds!(assembler) && !holds!(portable);

/// A loaded program or shared library that holds entries of a set. Needs the `std` feature.
///
/// [`for_each_image`](crate::Set::for_each_image) passes one to its visitor.
///
/// ```
/// #[linkage::set]
/// static PORTS: linkage::Set<u16>;
///
/// linkage::submit!(PORTS, 443);
///
/// fn main() {
///     let mut files = Vec::new();
///     PORTS.for_each_image(|image, _| files.push(image.path().to_owned()));
///     assert_eq!(files.len(), 1); // No plugin is loaded, so it is the program.
/// }
/// ```
///
/// # Platforms
/// Linux, Windows, Apple's systems and [some other Unixes](crate::guide::plugins#platforms) have images to visit.
#[derive(Clone, Debug)]
pub struct Image {
    path: PathBuf,
}

impl Image {
    /// The file, as the loader knows it.
    #[must_use]
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Who answers for what the descriptions cannot show.
#[derive(Clone, Copy, PartialEq)]
enum Proof {
    Required,
    ByCaller,
}

/// Calls `visit` for each image that has the set of `own`. Where it gives bounds, the image is pinned and
/// its section holds what `own`'s does.
fn visit_images<T>(
    own: &'static Descriptor,
    proof: Proof,
    mut visit: impl FnMut(&Image, Result<&'static Bounds, ImageError>),
) {
    const {
        // Naming `T` defers this to a program that calls the function.
        assert!(
            FINDS_IMAGES || size_of::<T>() == usize::MAX,
            "`for_each_image` needs a loader, stable assembly and linked sets, and this target lacks one"
        );
    }
    for held in loader::images() {
        // SAFETY: the image stays loaded while `held` lives, and nothing of it is kept unless it is pinned.
        let presences: Vec<&Presence> = held.presences.iter().map(|&at| unsafe { &*at }).collect();
        if let Some(outcome) = select(own, &presences, proof) {
            let outcome = outcome.and_then(|found| match held.pin() {
                true => Ok(&found.bounds),
                false => Err(ImageError::NotPinned),
            });
            let path = held.path.clone();
            drop(held);
            visit(&Image { path }, outcome);
        }
    }
}

/// Picks the set among those of one image.
fn select(
    own: &'static Descriptor,
    presences: &[&'static Presence],
    proof: Proof,
) -> Option<Result<&'static Presence, ImageError>> {
    if let Some(same) = presences
        .iter()
        .find(|presence| core::ptr::eq(presence.descriptor, own))
    {
        return Some(Ok(same));
    }
    let mut outcome = None;
    let mut candidates: Vec<&Presence> = Vec::new();
    for &presence in presences {
        // SAFETY: every version of the format starts alike, and the image is held.
        let version = unsafe { (*presence.descriptor).version };
        if version != format::VERSION {
            outcome.get_or_insert(ImageError::Format { found: version });
            continue;
        }
        let other = descriptor(presence);
        if text(&other.path) != text(&own.path) || text(&other.package) != text(&own.package) {
            continue;
        }
        let (expected, found) = (text(&own.package_version), text(&other.package_version));
        if series(expected) != series(found) {
            outcome = Some(ImageError::Version {
                expected: expected.into(),
                found: found.into(),
            });
        } else if !candidates
            .iter()
            .any(|known| known.descriptor == presence.descriptor)
        {
            candidates.push(presence);
        }
    }
    match candidates[..] {
        [] => outcome.map(Err),
        [only] => Some(match compare::sets(own, descriptor(only)) {
            Err(ImageError::Unproved { .. }) if proof == Proof::ByCaller => Ok(only),
            compared => compared.map(|()| only),
        }),
        _ => Some(Err(ImageError::Ambiguous)),
    }
}

fn descriptor(presence: &'static Presence) -> &'static Descriptor {
    // SAFETY: it is a static of the presence's image, or of one that the image depends on.
    unsafe { &*presence.descriptor }
}

fn text(text: &Text) -> &'static str {
    // SAFETY: this module reads only records of images that are held, and copies what it keeps.
    str::from_utf8(unsafe { text.items() }).unwrap_or_default()
}

/// The part of a version that compatible releases share, by Cargo's rule: up to the first number that is
/// not zero. A pre-release is compatible only with itself.
fn series(version: &str) -> String {
    let version = version.split('+').next().unwrap_or_default();
    let mut series = String::new();
    for number in version.split_inclusive('.') {
        series.push_str(number);
        if number != "0." && !version.contains('-') {
            break;
        }
    }
    series
}

#[cfg(test)]
mod tests {
    use super::series;

    #[test]
    fn versions_match_as_cargo_matches_them() {
        let compatible = [
            ("1.2.3", "1.9.0"),
            ("0.3.1", "0.3.10"),
            ("1.0.0+a", "1.0.0+b-c"),
        ];
        let incompatible = [
            ("1.2.3", "2.2.3"),
            ("1.0.0", "10.0.0"),
            ("0.3.1", "0.4.1"),
            ("0.0.1", "0.0.2"),
            ("1.0.0-rc.1", "1.0.0-rc.2"),
            ("1.0.0-rc.1", "1.0.0"),
        ];
        for (one, other) in compatible {
            assert_eq!(series(one), series(other));
        }
        for (one, other) in incompatible {
            assert_ne!(series(one), series(other));
        }
    }
}
