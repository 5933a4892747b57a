//! What is compared with what.

use clap::ValueEnum;

use super::programs::{self, Program};
use crate::contender::Contender::{
    self, Collect, Inventory, LinkSection, Linkme, Map, OrderedSet, Set,
};
use crate::contender::MANY_TYPES;
use crate::contender::Spelling::{Entry, Submit};
use crate::source::ITEMS_PER_MODULE;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Row {
    /// 1,000 entries of a `Set`, against the best of linkme, inventory and link-section.
    Entries,
    /// 1,000 entries of an `OrderedSet` and of a `Map`, against the better of linkme and inventory.
    Ordered,
    /// 2,000 values of one type, against inventory.
    Collect,
    /// The same in 200 types.
    Types,
    /// 300 set declarations, against linkme.
    Sets,
    /// 500 init functions, against ctor.
    Init,
    /// 1,000 statics with `section` and `used`, against rustc's own attributes.
    Placed,
    /// 300 of `derive(Describe)`, against `derive(Serialize)`.
    Derive,
    /// 200 weak functions with their overrides, against `extern` blocks.
    Weak,
    /// One more entry at the top of a module of 1,000, against the better of linkme and inventory.
    Incremental,
    /// One entry and all dependencies, against linkme.
    Cold,
}

/// What a timed build starts from.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// Built dependencies.
    Clean,
    /// The last build of the same program, with one entry less.
    Incremental,
    /// An empty folder.
    Cold,
}

pub struct Comparison {
    pub title: &'static str,
    pub ours: Vec<Program>,
    pub peers: Vec<Program>,
    pub start: Start,
}

impl Row {
    pub fn comparison(self) -> Comparison {
        let pair = |title, [ours, peer]: [Program; 2]| Comparison {
            title,
            ours: vec![ours],
            peers: vec![peer],
            start: Start::Clean,
        };
        let registries = |title, count, start, ours: &[Contender], peers: &[Contender]| {
            let per_module = if start == Start::Incremental {
                count
            } else {
                ITEMS_PER_MODULE
            };
            let [ours, peers] = [ours, peers].map(|all| {
                all.iter()
                    .map(|&one| programs::entries(one, count, per_module))
                    .collect()
            });
            Comparison {
                title,
                ours,
                peers,
                start,
            }
        };
        let peers = [Linkme, Inventory(1), LinkSection];
        match self {
            Self::Entries => registries(
                "1,000 entries",
                1_000,
                Start::Clean,
                &[Set(Entry), Set(Submit)],
                &peers,
            ),
            Self::Ordered => registries(
                "1,000 entries",
                1_000,
                Start::Clean,
                &[OrderedSet(Entry), Map(Entry)],
                &peers[..2],
            ),
            Self::Collect => registries(
                "2,000 values",
                2_000,
                Start::Clean,
                &[Collect(1)],
                &[Inventory(1)],
            ),
            Self::Types => registries(
                "2,000 values",
                2_000,
                Start::Clean,
                &[Collect(MANY_TYPES)],
                &[Inventory(MANY_TYPES)],
            ),
            Self::Sets => pair("300 set declarations", programs::sets(300)),
            Self::Init => pair("500 init functions", programs::init_functions(500)),
            Self::Placed => pair("1,000 placed statics", programs::placed_statics(1_000)),
            Self::Derive => pair("300 derives", programs::derives(300)),
            Self::Weak => pair("200 replaced functions", programs::hooks(200)),
            Self::Incremental => {
                let ours = [Set(Entry), OrderedSet(Entry), Map(Entry), Collect(1)];
                registries(
                    "One more of 1,000 entries, incrementally",
                    1_000,
                    Start::Incremental,
                    &ours,
                    &peers[..2],
                )
            }
            Self::Cold => registries(
                "One entry, from cold",
                1,
                Start::Cold,
                &[Set(Entry)],
                &[Linkme],
            ),
        }
    }
}
