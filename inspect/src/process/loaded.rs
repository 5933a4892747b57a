//! An ELF image in a process's memory.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::{Path, PathBuf};

use linkage::format::MAGIC;
use memchr::memmem;
use object::read::elf::{FileHeader, ProgramHeader};
use object::{Endian, Endianness, elf};
use procfs_core::process::{MMPermissions, MMapPath, MemoryMap};

use super::pages::Pages;
use crate::{Abi, Image, presence};

/// Linkers put the program headers in the first page.
const HEADERS_LEN: usize = 4096;
/// How many bytes of a segment are read at a time in the search for descriptors.
const CHUNK_LEN: usize = 1 << 20;
/// The most bytes of notes to read from an image, which is far more than any real program has.
const MOST_NOTES: u64 = 1 << 24;

/// A program or shared library that a process has loaded.
pub struct LoadedImage {
    path: PathBuf,
    /// Ways to open the file, best first.
    routes: Vec<PathBuf>,
    file: OnceCell<Option<Image>>,
    pub(super) abi: Abi,
    /// What the loader added to each link-time address.
    bias: u64,
    addresses: Range<u64>,
    /// The segments that can hold a descriptor.
    data: Vec<Range<u64>>,
    notes: Vec<Range<u64>>,
}

impl LoadedImage {
    /// The images among a process's mappings. `folder` is its `/proc/PID`.
    pub(super) fn all_in(folder: &Path, maps: &[MemoryMap], pages: &Pages) -> Vec<Self> {
        let program = folder.join("exe").read_link().unwrap_or_default();
        let mut images = Vec::<Self>::new();
        for (index, map) in maps.iter().enumerate() {
            let MMapPath::Path(path) = &map.pathname else {
                continue;
            };
            let (start, end) = map.address;
            // Several segments of a small file can start in its first page.
            let is_known = images
                .last()
                .is_some_and(|last| last.addresses.contains(&start));
            if map.offset != 0
                || is_known
                || !map
                    .perms
                    .contains(MMPermissions::READ | MMPermissions::PRIVATE)
            {
                continue;
            }
            let Some(mut image) = pages.read_afresh(start, HEADERS_LEN).and_then(|headers| {
                Self::parse::<elf::FileHeader64<_>>(&headers, start)
                    .or_else(|| Self::parse::<elf::FileHeader32<_>>(&headers, start))
            }) else {
                continue;
            };
            // A file that is mapped only to be read, as for a backtrace, has no code mapping.
            let mut own = maps[index..].iter().take_while(|next| {
                let is_anonymous = !matches!(next.pathname, MMapPath::Path(_));
                next.address.0 < image.addresses.end && (is_anonymous || next.inode == map.inode)
            });
            if !own
                .any(|next| next.inode == map.inode && next.perms.contains(MMPermissions::EXECUTE))
            {
                continue;
            }
            // `/proc/PID/exe` and `map_files` come before the path, because they still lead to a file that
            // has been deleted or replaced. Opening `map_files` takes privilege, so the path is kept too.
            image
                .routes
                .extend((*path == program).then(|| folder.join("exe")));
            image
                .routes
                .push(folder.join(format!("map_files/{start:x}-{end:x}")));
            image.routes.push(
                folder
                    .join("root")
                    .join(path.strip_prefix("/").unwrap_or(path)),
            );
            image.path = path.clone();
            images.push(image);
        }
        images
    }

    fn parse<Header: FileHeader<Endian = Endianness>>(headers: &[u8], start: u64) -> Option<Self> {
        let header = Header::parse(headers).ok()?;
        let endian = header.endian().ok()?;
        let segments = header.program_headers(endian, headers).ok()?;
        let of_type = |wanted| {
            segments
                .iter()
                .filter(move |segment| segment.p_type(endian) == wanted)
        };
        let first = of_type(elf::PT_LOAD).next()?;
        let bias = start
            .wrapping_add(first.p_offset(endian).into())
            .wrapping_sub(first.p_vaddr(endian).into());
        let range = |segment: &Header::ProgramHeader| {
            let start = bias.wrapping_add(segment.p_vaddr(endian).into());
            start..start.saturating_add(segment.p_filesz(endian).into())
        };
        let last = of_type(elf::PT_LOAD).next_back()?;
        // A descriptor holds pointers, so where the loader has to move them it is in a writable segment.
        let is_fixed = header.e_type(endian) == elf::ET_EXEC;
        let data = of_type(elf::PT_LOAD)
            .filter(|segment| is_fixed || segment.p_flags(endian).contains(elf::PF_W));
        Some(Self {
            path: PathBuf::new(),
            routes: Vec::new(),
            file: OnceCell::new(),
            abi: Abi {
                word_size: if header.is_type_64() { 8 } else { 4 },
                big_endian: endian.is_big_endian(),
            },
            bias,
            addresses: start
                ..range(last)
                    .start
                    .saturating_add(last.p_memsz(endian).into()),
            data: data.map(range).collect(),
            notes: of_type(elf::PT_NOTE).map(range).collect(),
        })
    }

    /// The file's path as the process sees it. It ends in ` (deleted)` if that file is gone.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file, if it can still be read. Only it has the symbols and the text notes.
    pub fn file(&self) -> Option<&Image> {
        let open = || self.routes.iter().find_map(|route| Image::open(route).ok());
        self.file.get_or_init(open).as_ref()
    }

    pub(super) fn locate(&self, address: u64) -> Option<(&Image, u64)> {
        let file = self.addresses.contains(&address).then(|| self.file())??;
        Some((file, address.wrapping_sub(self.bias)))
    }

    /// The addresses at which data starts like a descriptor.
    pub(super) fn descriptor_candidates(&self, pages: &Pages) -> Vec<u64> {
        let mut found = Vec::new();
        for segment in &self.data {
            for start in segment.clone().step_by(CHUNK_LEN) {
                // Chunks overlap by one byte less than `MAGIC`, so a match that straddles two of them is
                // found exactly once.
                let len = (segment.end - start).min((CHUNK_LEN + MAGIC.len() - 1) as u64);
                let Some(bytes) = pages.read_afresh(start, len as usize) else {
                    break;
                };
                found.extend(memmem::find_iter(&bytes, &MAGIC).map(|offset| start + offset as u64));
            }
        }
        found
    }

    /// The addresses of its presence records.
    pub(super) fn presences(&self, pages: &Pages) -> Vec<u64> {
        let mut found = Vec::new();
        for segment in &self.notes {
            let len = (segment.end - segment.start).min(MOST_NOTES) as usize;
            let bytes = pages.read_afresh(segment.start, len).unwrap_or_default();
            found.extend(presence::in_notes(self.abi, segment.start, &bytes));
        }
        found
    }
}
