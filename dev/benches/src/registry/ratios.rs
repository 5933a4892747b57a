//! Our figures as ratios to the best alternative's.

use super::figures::Figure::{self, *};
use super::figures::Figures;
use crate::contender::Contender::{self, *};
use crate::contender::MANY_TYPES;
use crate::contender::Spelling::Entry;
use crate::table::Table;

/// A figure, whose it is, and what it is set against.
const RATIOS: &[(Figure, Contender, &[Contender])] = &[
    (Instructions, Set(Entry), &[ByHand]),
    (Walk, Set(Entry), &[ByHand]),
    (Bytes, Set(Entry), &[ByHand]),
    (LookUp, Map(Entry), &[HashMap, ScatteredMap]),
    (Instructions, Collect(1), &[Inventory(1)]),
    (Walk, Collect(1), &[Inventory(1)]),
    (Walk, Collect(MANY_TYPES), &[Inventory(MANY_TYPES)]),
    (Walk, Collect(MANY_TYPES), &[Sections(MANY_TYPES)]),
];

pub fn table(figures: &Figures) -> Table {
    let mut table = Table::new(["Figure", "Of", "Measured", "Against", "Ratio"]);
    for &(figure, ours, rivals) in RATIOS {
        let measured = rivals
            .iter()
            .filter_map(|&rival| Some((rival, figures.get(figure, rival)?)));
        let best = measured.min_by(|one, other| one.1.total_cmp(&other.1));
        if let Some((value, (rival, baseline))) = figures.get(figure, ours).zip(best) {
            table.row([
                figure.title().to_owned(),
                ours.to_string(),
                figure.show(value),
                format!("{rival}, {}", figure.show(baseline)),
                format!("{:.2}", value / baseline),
            ]);
        }
    }
    table
}
