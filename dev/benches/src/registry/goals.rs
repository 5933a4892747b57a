//! The ratios that linkage is meant to reach.

use super::figures::Figure::{self, *};
use super::figures::Figures;
use crate::contender::Contender::{self, *};
use crate::contender::MANY_TYPES;
use crate::contender::Spelling::{Entry, Submit};
use crate::ratio;
use crate::table::Table;

struct Goal {
    figure: Figure,
    ours: &'static [Contender],
    baseline: Baseline,
    /// The highest ratio to the baseline that meets the goal.
    limit: f64,
}

#[derive(Clone, Copy)]
enum Baseline {
    BestOf(&'static [Contender]),
    Fixed(f64),
}

use Baseline::*;

const SETS: &[Contender] = &[Set(Entry), Set(Submit)];
const MAPS: &[Contender] = &[Map(Entry), Map(Submit)];
const BY_HAND: Baseline = BestOf(&[ByHand]);

#[rustfmt::skip]
const GOALS: &[Goal] = &[
    Goal { figure: Instructions, ours: SETS, baseline: BY_HAND, limit: 1.0 },
    Goal { figure: Instructions, ours: MAPS, baseline: Fixed(70.0), limit: 1.0 },
    Goal { figure: Walk, ours: SETS, baseline: BY_HAND, limit: 1.1 },
    Goal { figure: Bytes, ours: SETS, baseline: BY_HAND, limit: 1.0 },
    Goal { figure: LookUp, ours: MAPS, baseline: BestOf(&[HashMap, ScatteredMap]), limit: 0.5 },
    Goal { figure: Compile, ours: &[Collect(1)], baseline: BestOf(&[Inventory(1)]), limit: 0.75 },
    Goal { figure: Compile, ours: &[Collect(MANY_TYPES)], baseline: BestOf(&[Inventory(MANY_TYPES)]), limit: 0.75 },
    Goal { figure: Walk, ours: &[Collect(1)], baseline: BestOf(&[Inventory(1)]), limit: 0.5 },
    Goal { figure: Walk, ours: &[Collect(MANY_TYPES)], baseline: BestOf(&[Inventory(MANY_TYPES)]), limit: 0.5 },
];

/// A row for each goal whose figures were measured.
pub fn table(figures: &Figures) -> Table {
    let headings = ["Figure", "Of", "Measured", "Against"];
    let mut table = Table::new(headings.into_iter().chain(ratio::HEADINGS));
    for goal in GOALS {
        for row in goal.ours.iter().filter_map(|&ours| goal.row(ours, figures)) {
            table.row(row);
        }
    }
    table
}

impl Goal {
    fn row(&self, ours: Contender, figures: &Figures) -> Option<Vec<String>> {
        let figure = self.figure;
        let value = figures.get(figure, ours)?;
        let (name, baseline) = match self.baseline {
            BestOf(rivals) => rivals
                .iter()
                .filter_map(|&rival| Some((rival.to_string(), figures.get(figure, rival)?)))
                .min_by(|one, other| one.1.total_cmp(&other.1))?,
            Fixed(budget) => ("a budget".to_owned(), budget),
        };
        let mut row = vec![
            figure.title().to_owned(),
            ours.to_string(),
            figure.show(value),
            format!("{name}, {}", figure.show(baseline)),
        ];
        row.extend(ratio::cells(value / baseline, self.limit));
        Some(row)
    }
}
