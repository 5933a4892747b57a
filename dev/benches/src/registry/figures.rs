//! What is measured, and the best value seen of each.

use std::collections::HashMap;

use super::contender::Contender;
use crate::table::Table;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Figure {
    Compile,
    ColdBuildCpu,
    ColdBuildElapsed,
    Instructions,
    Bytes,
    Walk,
    LookUp,
    FirstWalk,
    FirstLookUp,
}

impl Figure {
    const ALL: [Self; 9] = [
        Self::Compile,
        Self::ColdBuildCpu,
        Self::ColdBuildElapsed,
        Self::Instructions,
        Self::Bytes,
        Self::Walk,
        Self::LookUp,
        Self::FirstWalk,
        Self::FirstLookUp,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Compile => "Dev compile",
            Self::ColdBuildCpu => "Cold build, CPU",
            Self::ColdBuildElapsed => "Cold build, elapsed",
            Self::Instructions => "Instructions before `main`",
            Self::Bytes => "Stripped bytes",
            Self::Walk => "Walk",
            Self::LookUp => "Lookup",
            Self::FirstWalk => "First walk",
            Self::FirstLookUp => "First lookup",
        }
    }

    /// Builds are recorded in seconds, and run times in nanoseconds.
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Compile | Self::ColdBuildCpu | Self::ColdBuildElapsed => format!("{value:.2} s"),
            Self::Instructions | Self::Bytes => format!("{value:.0}"),
            Self::Walk | Self::LookUp => format!("{value:.2} ns"),
            Self::FirstWalk | Self::FirstLookUp => format!("{:.0} µs", value / 1e3),
        }
    }
}

#[derive(Default)]
pub struct Figures(HashMap<(Figure, Contender, u32), f64>);

impl Figures {
    /// Keeps the lowest value, since noise only ever adds.
    pub fn record(&mut self, figure: Figure, contender: Contender, entries: u32, value: f64) {
        let best = self.0.entry((figure, contender, entries)).or_insert(value);
        *best = best.min(value);
    }

    pub fn get(&self, figure: Figure, contender: Contender, entries: u32) -> Option<f64> {
        self.0.get(&(figure, contender, entries)).copied()
    }

    /// All that was measured with this many entries, if anything was.
    pub fn table(&self, entries: u32) -> Option<Table> {
        let has = |figure, contender| self.get(figure, contender, entries).is_some();
        let mut columns = Figure::ALL.to_vec();
        columns.retain(|&figure| Contender::ALL.iter().any(|&one| has(figure, one)));

        let corner = match entries {
            1 => "1 entry".to_owned(),
            _ => format!("{},000 entries", entries / 1000),
        };
        let titles = columns.iter().map(|figure| figure.title());
        let mut table = Table::new([&*corner].into_iter().chain(titles));
        for contender in Contender::ALL {
            if columns.iter().any(|&figure| has(figure, contender)) {
                let cells = columns.iter().map(|&figure| {
                    self.get(figure, contender, entries)
                        .map_or_else(String::new, |value| figure.show(value))
                });
                table.row([contender.to_string()].into_iter().chain(cells));
            }
        }
        (!columns.is_empty()).then_some(table)
    }
}
