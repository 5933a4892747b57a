//! The ratios that linkage is meant to reach.

use super::contender::Contender::{self, *};
use super::contender::Spelling::{Entry, Submit};
use super::figures::Figure::{self, *};
use super::figures::Figures;
use super::{LARGE, SMALL};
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
    /// The best of these contenders, with this many entries.
    BestOf(&'static [Contender], u32),
    /// The same contender with a tenth of the entries.
    Tenth,
    Fixed(f64),
}

use Baseline::*;

const SETS: &[Contender] = &[Set(Entry), Set(Submit)];
const MAPS: &[Contender] = &[Map(Entry), Map(Submit)];
const ORDERED: &[Contender] = &[OrderedSet(Entry)];
const BY_HAND: Baseline = BestOf(&[ByHand], SMALL);

#[rustfmt::skip]
const GOALS: &[Goal] = &[
    Goal { figure: Compile, ours: SETS, baseline: BestOf(&[Linkme, Inventory, LinkSection], SMALL), limit: 0.5 },
    Goal { figure: Compile, ours: MAPS, baseline: BestOf(&[ScatteredMap], SMALL), limit: 0.15 },
    Goal { figure: ColdBuildCpu, ours: &[Set(Entry)], baseline: BestOf(&[Linkme], 1), limit: 1.15 },
    Goal { figure: ColdBuildElapsed, ours: &[Set(Entry)], baseline: BestOf(&[Linkme], 1), limit: 1.15 },
    Goal { figure: Instructions, ours: SETS, baseline: BY_HAND, limit: 1.0 },
    Goal { figure: Instructions, ours: MAPS, baseline: Fixed(70.0), limit: 1.0 },
    Goal { figure: Walk, ours: SETS, baseline: BY_HAND, limit: 1.1 },
    Goal { figure: Bytes, ours: SETS, baseline: BY_HAND, limit: 1.0 },
    Goal { figure: LookUp, ours: MAPS, baseline: BestOf(&[HashMap, ScatteredMap], SMALL), limit: 0.5 },
    Goal { figure: Compile, ours: SETS, baseline: Tenth, limit: 12.0 },
    Goal { figure: Compile, ours: ORDERED, baseline: Tenth, limit: 12.0 },
    Goal { figure: Compile, ours: MAPS, baseline: Tenth, limit: 12.0 },
    Goal { figure: FirstLookUp, ours: MAPS, baseline: Tenth, limit: 12.0 },
    Goal { figure: FirstWalk, ours: ORDERED, baseline: Tenth, limit: 12.0 },
    Goal { figure: FirstWalk, ours: MAPS, baseline: Tenth, limit: 12.0 },
];

/// A row for each goal whose figures were measured.
pub fn table(figures: &Figures) -> Table {
    let mut table = Table::new([
        "Figure", "Of", "Measured", "Against", "Ratio", "Goal", "Met",
    ]);
    for goal in GOALS {
        for row in goal.ours.iter().filter_map(|&ours| goal.row(ours, figures)) {
            table.row(row);
        }
    }
    table
}

impl Goal {
    fn row(&self, ours: Contender, figures: &Figures) -> Option<[String; 7]> {
        let Self { figure, limit, .. } = *self;
        let get = |contender, entries| figures.get(figure, contender, entries);
        let mut title = figure.title().to_owned();
        let (value, name, baseline) = match self.baseline {
            BestOf(rivals, entries) => {
                let measured = rivals
                    .iter()
                    .filter_map(|&rival| Some((rival, get(rival, entries)?)));
                let (rival, best) = measured.min_by(|one, other| one.1.total_cmp(&other.1))?;
                (get(ours, entries)?, rival.to_string(), best)
            }
            Tenth => {
                title += ", ten times the entries";
                (get(ours, LARGE)?, "itself".to_owned(), get(ours, SMALL)?)
            }
            Fixed(budget) => (get(ours, SMALL)?, "a budget".to_owned(), budget),
        };
        let ratio = value / baseline;
        Some([
            title,
            ours.to_string(),
            figure.show(value),
            format!("{name}, {}", figure.show(baseline)),
            format!("{ratio:.2}"),
            format!("≤ {limit}"),
            if ratio <= limit { "yes" } else { "**no**" }.to_owned(),
        ])
    }
}
