//! What is compared with what, and the ratio that linkage is meant to reach.

use clap::ValueEnum;

use super::programs::{self, Program};
use crate::contender::Contender::{Inventory, LinkSection, Linkme, Set};
use crate::contender::Spelling::{Entry, Submit};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Row {
    /// 1,000 entries of a `Set`, against the best of linkme, inventory and link-section.
    Entries,
    /// 300 set declarations, against linkme.
    Sets,
    /// 500 init functions, against ctor.
    Init,
    /// One entry and all dependencies, against linkme.
    Cold,
}

pub struct Comparison {
    pub title: &'static str,
    pub ours: Vec<Program>,
    pub peers: Vec<Program>,
    /// Whether the dependencies are built too, into an empty folder.
    pub is_cold: bool,
    /// The highest ratio to the fastest peer that meets the goal.
    pub limit: f64,
}

impl Row {
    pub fn comparison(self) -> Comparison {
        let pair = |title, [ours, peer]: [Program; 2]| Comparison {
            title,
            ours: vec![ours],
            peers: vec![peer],
            is_cold: false,
            limit: 1.0,
        };
        match self {
            Self::Entries => {
                let program = |contender| programs::entries(contender, 1_000);
                Comparison {
                    title: "1,000 entries",
                    ours: [Set(Entry), Set(Submit)].map(program).into(),
                    peers: [Linkme, Inventory(1), LinkSection].map(program).into(),
                    is_cold: false,
                    limit: 0.6,
                }
            }
            Self::Sets => pair("300 set declarations", programs::sets(300)),
            Self::Init => pair("500 init functions", programs::init_functions(500)),
            Self::Cold => Comparison {
                title: "One entry, from cold",
                ours: vec![programs::entries(Set(Entry), 1)],
                peers: vec![programs::entries(Linkme, 1)],
                is_cold: true,
                limit: 1.5,
            },
        }
    }
}
