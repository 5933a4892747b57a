//! Recognises an object file's entries among those of a linked set.
//!
//! Counting would not do: other code adds entries too, and a count names no crate. An entry is known by
//! its symbol. In a stripped file it is known by the bytes that the linker copies unchanged: its own,
//! apart from pointers, and the first few that each pointer leads to.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;

use super::objects::Objects;
use crate::origin::is_bound;
use crate::{Image, Memory, Symbol};

/// How many bytes behind each pointer of an entry are compared: enough to tell two names apart.
const POINTEE_BYTES: u64 = 64;

/// Says that `count` of the entries at the addresses `alike` are missing.
pub(super) struct Shortfall {
    pub alike: Vec<u64>,
    pub count: usize,
}

/// Looks for the entries at `sought` in `objects` among those at `held` in `image`. Each is `size` bytes long.
pub(super) fn shortfalls(
    objects: &Objects,
    sought: &[u64],
    size: u64,
    image: &Image,
    held: &BTreeSet<u64>,
) -> Vec<Shortfall> {
    by_symbol(objects, sought, image, held)
        .unwrap_or_else(|| by_contents(objects, sought, size, image, held))
}

fn subtract<K: Eq + Hash>(
    sought: impl IntoIterator<Item = (K, u64)>,
    held: impl IntoIterator<Item = K>,
) -> impl Iterator<Item = Shortfall> {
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
fn by_symbol(
    objects: &Objects,
    sought: &[u64],
    image: &Image,
    held: &BTreeSet<u64>,
) -> Option<Vec<Shortfall>> {
    let sought = sought.iter().map(|address| {
        let definition = objects.definitions.get(address).filter(|it| it.size > 0)?;
        Some((Symbol::new(definition.symbol.as_bytes(), 0).name, *address))
    });
    let held = held
        .iter()
        .map(|&address| image.names_at(address).find(|name| !is_bound(name)));
    let (sought, held) = (
        sought.collect::<Option<Vec<_>>>()?,
        held.collect::<Option<Vec<_>>>()?,
    );
    Some(subtract(sought, held).collect())
}

fn by_contents(
    objects: &Objects,
    sought: &[u64],
    size: u64,
    image: &Image,
    held: &BTreeSet<u64>,
) -> Vec<Shortfall> {
    // Candidates are grouped by the offsets of their pointers, then by their other bytes, and then by
    // how many bytes are known behind each pointer.
    type Groups = BTreeMap<Vec<usize>, HashMap<Vec<u8>, HashMap<Vec<usize>, Pointees>>>;
    type Pointees = Vec<(Vec<u8>, u64)>;

    let abi = image.abi();
    let mut groups = Groups::new();
    for &each in sought {
        let (offsets, pointees): (Vec<_>, Vec<_>) =
            objects.pointees(each, size, POINTEE_BYTES).unzip();
        let bytes = objects.bytes(&(each..each.saturating_add(size)));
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
