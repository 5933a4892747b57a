//! Which copy of a package a product reads, where it has several.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use cargo_metadata::semver::Version;

use super::graph::{Fate, Graph};
use crate::check::Copies;
use crate::check::registry::Registry;

/// For each copy that declares something which the product does not read, the copy that it reads.
///
/// The product reads itself, and what it depends on directly. Failing that it reads the copy that is nearest
/// without going through a plugin, and among those the newest.
pub(super) fn superseded(graph: &Graph, registry: &Registry) -> HashMap<usize, usize> {
    let root = graph.nodes[0].unit;
    let mut packages = BTreeMap::<_, Vec<_>>::new();
    for (index, node) in graph
        .nodes
        .iter()
        .enumerate()
        .filter(|(index, _)| registry.declarers.contains(index))
    {
        let copies = packages
            .entry((&node.unit.package, node.unit.crate_name()))
            .or_default();
        // Unit tests compile their library a second time.
        if copies.is_empty()
            && node.unit.package == root.package
            && node.unit.source() == root.source()
        {
            copies.push(0);
        }
        copies.push(index);
    }

    let mut superseded = HashMap::new();
    for copies in packages.into_values().filter(|copies| copies.len() > 1) {
        let added = registry.items.iter().filter(|item| {
            item.declarer
                .is_some_and(|it| it != item.owner && copies.contains(&it))
        });
        let distances = distances(graph, &added.map(|item| item.owner).collect());
        let distance = |copy: &usize| distances.get(copy).copied().unwrap_or(usize::MAX);
        let loaded = copies
            .iter()
            .filter(|&&copy| graph.nodes[copy].fate != Fate::Unloaded);
        let newest = |copy: &usize| Reverse(Version::parse(&graph.nodes[*copy].unit.version).ok());
        if let Some(&read) = loaded.min_by_key(|copy| (distance(copy), newest(copy))) {
            let unread = copies
                .iter()
                .filter(|copy| **copy != read && distance(copy) > 1);
            superseded.extend(unread.map(|&copy| (copy, read)));
        }
    }
    superseded
}

/// How many dependencies lead from the product to each crate, without going through one of `avoided`.
fn distances(graph: &Graph, avoided: &HashSet<usize>) -> HashMap<usize, usize> {
    let (mut distances, mut queue) = (HashMap::new(), VecDeque::from([(0, 0)]));
    while let Some((node, distance)) = queue.pop_front() {
        if !distances.contains_key(&node) && !avoided.contains(&node) {
            distances.insert(node, distance);
            queue.extend(
                graph
                    .dependencies(node)
                    .map(|dependency| (dependency, distance + 1)),
            );
        }
    }
    distances
}

pub(super) fn describe(graph: &Graph, registered_in: usize, read: usize) -> Copies {
    let [one, other] = [registered_in, read].map(|index| graph.nodes[index].unit);
    let [registered_in, own] =
        [one, other].map(|unit| match one.version == other.version && read != 0 {
            true => format!("{} ({})", unit.package_id(), unit.source().display()),
            false => unit.package_id(),
        });
    Copies {
        registered_in,
        read: own,
        read_by_unit_tests: read == 0,
    }
}
