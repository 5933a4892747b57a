//! What is measured, and the best value seen of each.

use std::collections::HashMap;

use crate::contender::Contender;
use crate::table::Table;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Figure {
    Instructions,
    Bytes,
    Walk,
    LookUp,
    FirstWalk,
    FirstLookUp,
}

impl Figure {
    const ALL: [Self; 6] = [
        Self::Instructions,
        Self::Bytes,
        Self::Walk,
        Self::LookUp,
        Self::FirstWalk,
        Self::FirstLookUp,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Instructions => "Instructions before `main`",
            Self::Bytes => "Stripped bytes",
            Self::Walk => "Walk",
            Self::LookUp => "Lookup",
            Self::FirstWalk => "First walk",
            Self::FirstLookUp => "First lookup",
        }
    }

    /// Times are recorded in nanoseconds.
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Instructions | Self::Bytes => format!("{value:.0}"),
            Self::Walk | Self::LookUp => format!("{value:.2} ns"),
            Self::FirstWalk | Self::FirstLookUp => format!("{:.0} µs", value / 1e3),
        }
    }
}

#[derive(Default)]
pub struct Figures(HashMap<(Figure, Contender), f64>);

impl Figures {
    /// Keeps the lowest value, since noise only ever adds.
    pub fn record(&mut self, figure: Figure, contender: Contender, value: f64) {
        let best = self.0.entry((figure, contender)).or_insert(value);
        *best = best.min(value);
    }

    pub fn get(&self, figure: Figure, contender: Contender) -> Option<f64> {
        self.0.get(&(figure, contender)).copied()
    }

    /// All that was measured, on registries of this many entries.
    pub fn table(&self, entries: u32) -> Table {
        let has = |figure, contender| self.get(figure, contender).is_some();
        let mut columns = Figure::ALL.to_vec();
        columns.retain(|&figure| Contender::ALL.iter().any(|&one| has(figure, one)));

        let corner = format!("{entries} entries");
        let titles = columns.iter().map(|figure| figure.title());
        let mut table = Table::new([&*corner].into_iter().chain(titles));
        for contender in Contender::ALL {
            if columns.iter().any(|&figure| has(figure, contender)) {
                let cells = columns.iter().map(|&figure| {
                    self.get(figure, contender)
                        .map_or_else(String::new, |value| figure.show(value))
                });
                table.row([contender.to_string()].into_iter().chain(cells));
            }
        }
        table
    }
}
