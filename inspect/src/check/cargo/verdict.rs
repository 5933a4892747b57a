//! What the graph of crates says of each registration.

use std::collections::HashMap;

use super::build::Product;
use super::copies;
use super::graph::{Fate, Graph};
use crate::check::registry::{Item, Registry};

const LIBRARY: &str = "linkage-attr";

pub(super) enum Verdict {
    /// Nothing in the product could miss it.
    Irrelevant,
    /// It is where it belongs.
    Fine,
    /// The linker was given it, so only the product can tell.
    Doubtful,
    Lost(Reason),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reason {
    NeverNamed,
    NotKept,
    /// The nodes of two copies of a package.
    OtherCopy {
        registered_in: usize,
        read: usize,
    },
}

pub(super) struct Judge<'a> {
    graph: &'a Graph<'a>,
    superseded: HashMap<usize, usize>,
    /// A library's sets may be read by whoever loads or links it.
    is_program: bool,
    /// Whether it is a test that does not link linkage at all.
    is_unrelated_test: bool,
}

impl<'a> Judge<'a> {
    pub fn new(product: &Product, graph: &'a Graph<'a>, registry: &Registry) -> Self {
        let has_library = graph
            .nodes
            .iter()
            .any(|node| node.unit.package == LIBRARY && node.fate != Fate::Unloaded);
        Self {
            graph,
            superseded: copies::superseded(graph, registry),
            is_program: graph.nodes[0].unit.is_program(),
            is_unrelated_test: product.is_test && !has_library,
        }
    }

    /// Whether it is a `used` static of a crate that has nothing to do with linkage.
    fn is_foreign(&self, item: &Item) -> bool {
        let mut dependencies = self.graph.dependencies(item.owner);
        item.is_used_item()
            && !dependencies.any(|index| self.graph.nodes[index].unit.package == LIBRARY)
    }

    pub fn verdict(&self, item: &Item) -> Verdict {
        let fate = |index: usize| self.graph.nodes[index].fate;
        let foreign_declarer = item.declarer.filter(|&declarer| declarer != item.owner);
        let copies = foreign_declarer.and_then(|declarer| self.superseded.get_key_value(&declarer));
        match (fate(item.owner), copies) {
            _ if self.is_foreign(item) || self.is_unrelated_test => Verdict::Irrelevant,
            // Unit tests that do not name a plugin have no use for it: it is there for the integration tests.
            (Fate::Unloaded, Some((_, 0))) => Verdict::Irrelevant,
            (_, Some((&registered_in, &read))) => Verdict::Lost(Reason::OtherCopy {
                registered_in,
                read,
            }),
            (Fate::Unloaded, _)
                if self.is_program && item.declarer.map(fate) == Some(Fate::Unloaded) =>
            {
                Verdict::Irrelevant
            }
            (Fate::Unloaded, _) => Verdict::Lost(Reason::NeverNamed),
            // rustc sees to it that the linker takes these.
            (Fate::Linked, _) if item.is_used_item() => Verdict::Fine,
            (Fate::Linked, _) => Verdict::Doubtful,
            (Fate::InDylib, _) => Verdict::Fine,
        }
    }
}
