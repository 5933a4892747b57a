//! Recognises an object file's entries among those of a linked set.
//!
//! Counting would not do: other code adds entries too, and a count names no crate. An entry is known by
//! its symbol. In a stripped file it is known by the bytes that the linker copies unchanged: its own,
//! apart from pointers, and the first few that each pointer leads to.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;

use super::registry::Owner;
use super::relocatable::{Place, Relocatable, Target};
use crate::{Image, Memory, Symbol};

/// How many bytes behind each pointer of an entry are compared: enough to tell two names apart.
const POINTEE_BYTES: u64 = 64;

/// An entry in an object file.
pub(super) struct Candidate<'a> {
    pub owner: Owner,
    pub object: &'a Relocatable<'a>,
    pub place: Place,
}

/// Says that `count` of the entries in `alike` are missing.
pub(super) struct Shortfall<'a> {
    pub alike: Vec<&'a Candidate<'a>>,
    pub count: usize,
}

/// Looks for `sought` at the addresses in `held`. Each entry is `size` bytes long.
pub(super) fn shortfalls<'a>(
    sought: &'a [Candidate<'a>],
    size: u64,
    image: &Image,
    held: &BTreeSet<u64>,
) -> Vec<Shortfall<'a>> {
    by_symbol(sought, image, held).unwrap_or_else(|| by_contents(sought, size, image, held))
}

fn subtract<'a, K: Eq + Hash>(
    sought: impl IntoIterator<Item = (K, &'a Candidate<'a>)>,
    held: impl IntoIterator<Item = K>,
) -> impl Iterator<Item = Shortfall<'a>> {
    let mut classes = HashMap::new();
    for (key, candidate) in sought {
        let class = classes.entry(key).or_insert(Shortfall {
            alike: Vec::new(),
            count: 0,
        });
        class.alike.push(candidate);
        class.count += 1;
    }
    for key in held {
        classes
            .entry(key)
            .and_modify(|class| class.count = class.count.saturating_sub(1));
    }
    classes.into_values().filter(|class| class.count > 0)
}

/// Finds the missing entries by their symbols. `None` unless every entry has one, both in the object
/// files and in the image.
fn by_symbol<'a>(
    sought: &'a [Candidate<'a>],
    image: &Image,
    held: &BTreeSet<u64>,
) -> Option<Vec<Shortfall<'a>>> {
    let sought = sought.iter().map(|each| {
        let symbol = each.object.symbol(each.place)?;
        Some((Symbol::new(symbol.as_bytes(), 0).name, each))
    });
    let held = held.iter().map(|&address| {
        let Symbol { name, offset } = image.symbol(address)?;
        let is_bound = name.starts_with("__start_") || name.ends_with("__LINKAGE_MARKER");
        (offset == 0 && !is_bound).then_some(name)
    });
    let (sought, held) = (
        sought.collect::<Option<Vec<_>>>()?,
        held.collect::<Option<Vec<_>>>()?,
    );
    Some(subtract(sought, held).collect())
}

fn by_contents<'a>(
    sought: &'a [Candidate<'a>],
    size: u64,
    image: &Image,
    held: &BTreeSet<u64>,
) -> Vec<Shortfall<'a>> {
    // Candidates are grouped by the offsets of their pointers, then by their other bytes, and then by
    // how many bytes are known behind each pointer.
    type Groups<'a> = BTreeMap<Vec<usize>, HashMap<Vec<u8>, HashMap<Vec<usize>, Pointees<'a>>>>;
    type Pointees<'a> = Vec<(Vec<u8>, &'a Candidate<'a>)>;

    let abi = image.abi();
    let mut groups = Groups::new();
    for each in sought {
        let (offsets, pointees): (Vec<_>, Vec<_>) = each.pointees(size).unzip();
        let bytes = each.object.bytes(each.place, size).unwrap_or_default();
        let bytes = without_pointers(bytes, &offsets, abi.word_size);
        let lengths = pointees.iter().map(|pointee| pointee.len()).collect();
        let group = groups.entry(offsets).or_default().entry(bytes).or_default();
        group
            .entry(lengths)
            .or_default()
            .push((pointees.concat(), each));
    }

    let mut shortfalls = Vec::new();
    for (offsets, by_bytes) in groups {
        let mut targets_by_bytes = HashMap::<_, Vec<Vec<u64>>>::new();
        for bytes in held
            .iter()
            .filter_map(|&address| image.read(address, size as usize))
        {
            let targets = offsets
                .iter()
                .map(|&offset| abi.word_at(&bytes, offset).filter(|&word| word != 0));
            let key = without_pointers(&bytes, &offsets, abi.word_size);
            if let Some(targets) = targets
                .collect::<Option<_>>()
                .filter(|_| by_bytes.contains_key(&key))
            {
                targets_by_bytes.entry(key).or_default().push(targets);
            }
        }
        for (bytes, by_lengths) in by_bytes {
            for (lengths, alike) in by_lengths {
                let held = targets_by_bytes.get(&bytes).into_iter().flatten();
                shortfalls.extend(subtract(
                    alike,
                    held.filter_map(|targets| read_all(image, targets, &lengths)),
                ));
            }
        }
    }
    shortfalls
}

fn without_pointers(bytes: &[u8], offsets: &[usize], word_size: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for &offset in offsets {
        bytes
            .iter_mut()
            .skip(offset)
            .take(word_size)
            .for_each(|byte| *byte = 0);
    }
    bytes
}

fn read_all(image: &Image, targets: &[u64], lengths: &[usize]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for (&target, &len) in targets.iter().zip(lengths).filter(|(_, len)| **len > 0) {
        bytes.extend_from_slice(&image.read(target, len)?);
    }
    Some(bytes)
}

impl<'a> Candidate<'a> {
    /// The offset of each pointer in the entry, with the bytes that it is sure to lead to.
    fn pointees(&self, size: u64) -> impl Iterator<Item = (usize, &'a [u8])> {
        let object = self.object;
        object
            .pointers_in(self.place, size)
            .map(move |(offset, target)| {
                let known = match target {
                    Target::Here { place, fixed } => {
                        let len = fixed.min(POINTEE_BYTES);
                        let first_pointer = object.pointers_in(place, len).next();
                        object.bytes(place, first_pointer.map_or(len, |(offset, _)| offset))
                    }
                    Target::Elsewhere(_) => None,
                };
                (offset as usize, known.unwrap_or_default())
            })
    }
}
