//! A running Linux process.
//!
//! It is read through `/proc`, so it is never stopped or signalled. Sets are found in its memory and not
//! in its files, which may have been replaced since it started.
//!
//! ```no_run
//! use linkage_inspect::process::Process;
//!
//! let process = Process::open(4711)?;
//! for image in process.images() {
//!     for set in process.catalog(image)?.sets() {
//!         println!("{} has {} entries of {}", image.path().display(), set.count()?, set.path);
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod loaded;
mod pages;

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use procfs_core::FromRead;
use procfs_core::process::MemoryMaps;

pub use error::OpenError;
pub use loaded::LoadedImage;

use crate::{Abi, Catalog, Error, Image, Memory, Result, Set};
use pages::Pages;

/// A process's memory. Each page is read once, when it is first needed; open the process again for newer values.
pub struct Process {
    pages: Pages,
    abi: Abi,
    images: Vec<LoadedImage>,
}

impl Process {
    /// Opens the process with this id, which takes the permission that attaching a debugger does.
    pub fn open(id: u32) -> Result<Self, OpenError> {
        if !cfg!(any(target_os = "linux", target_os = "android")) {
            return Err(OpenError::NotLinux);
        }
        let folder = PathBuf::from(format!("/proc/{id}"));
        let maps = fs::read(folder.join("maps"))?;
        if maps.is_empty() {
            return Err(OpenError::NoMemory);
        }
        let pages = Pages::open(&folder.join("mem"))?;
        // `procfs_core` refuses the whole list of mappings if one file's name is not UTF-8.
        let maps = MemoryMaps::from_read(String::from_utf8_lossy(&maps).as_bytes());
        let maps = maps.map_err(std::io::Error::other)?;

        let mut images = LoadedImage::all_in(&folder, &maps.0, &pages);
        let program = fs::read_link(folder.join("exe")).unwrap_or_default();
        images.sort_by_key(|image| (image.path() != program, image.path().to_owned()));
        let abi = images.first().map_or(Abi::HOST, |image| image.abi);
        Ok(Self { pages, abi, images })
    }

    /// The program, then its shared libraries by path.
    pub fn images(&self) -> &[LoadedImage] {
        &self.images
    }

    /// The sets that `image` has entries of or declares, and its init and fini functions.
    pub fn catalog(&self, image: &LoadedImage) -> Result<Catalog> {
        let mut sets = Set::all_at(self, image.descriptor_candidates(&self.pages))?;
        // With a Rust `dylib`, an image can have entries of a set whose descriptor is in another.
        let mut known: HashSet<_> = sets.iter().map(|set| set.address).collect();
        for address in image.presences(&self.pages) {
            let set = Set::present_at(self, address)?;
            if known.insert(set.address) {
                sets.push(set);
            }
        }
        Ok(sets.into_iter().collect())
    }

    /// Whether the process has exited, or started another program, since it was opened. Reading then fails
    /// as if memory were damaged, or finds no sets.
    pub fn has_ended(&self) -> bool {
        self.pages.is_gone()
    }

    /// The set that `name` selects, as [`Catalog::find`] does, in each image that has it.
    pub fn find(&self, name: &str) -> Result<Vec<(&LoadedImage, Set)>> {
        let (mut found, mut known) = (Vec::new(), Vec::new());
        for image in &self.images {
            match self.catalog(image)?.find(name) {
                Ok(set) => found.push((image, set.clone())),
                Err(Error::NotFound { known: here, .. }) => known.extend(here),
                Err(Error::NoSets) => {}
                Err(error) => return Err(error),
            }
        }
        let is_whole_path = |set: &Set| name.split('@').next() == Some(&set.path);
        if found.iter().any(|(_, set)| is_whole_path(set)) {
            found.retain(|(_, set)| is_whole_path(set));
        }
        let mut candidates: Vec<_> = found.iter().map(|(_, set)| set.path.clone()).collect();
        for names in [&mut candidates, &mut known] {
            names.sort();
            names.dedup();
        }
        let name = name.to_owned();
        match candidates.len() {
            0 => Err(Error::NotFound {
                what: "set",
                name,
                known,
            }),
            1 => Ok(found),
            _ => Err(Error::Ambiguous { name, candidates }),
        }
    }
}

impl Memory for Process {
    fn abi(&self) -> Abi {
        self.abi
    }

    fn read(&self, address: u64, len: usize) -> Option<Cow<'_, [u8]>> {
        self.pages.read(address, len).map(Cow::Owned)
    }

    fn locate(&self, address: u64) -> Option<(&Image, u64)> {
        self.images.iter().find_map(|image| image.locate(address))
    }
}
