//! Seeded mutations of valid inputs cause no panic, hang or runaway allocation.
//!
//! `LINKAGE_MUTANTS=100000 cargo test --release -p linkage-inspect --test robustness` goes further.

mod allocator;
mod mutate;
mod parsers;

use std::path::Path;
use std::{env, fs, panic};

use mutate::Original;
use parsers::{PARSERS, Parser};

/// For each parser.
const MUTANTS: u64 = 3000;
const MOST_MEMORY: usize = 512 << 20;

#[test]
fn mutants_are_read_or_refused() {
    let mutants =
        env::var("LINKAGE_MUTANTS").map_or(MUTANTS, |count| count.parse().expect("a number"));
    for parser in PARSERS {
        let name = parser.name;
        let seeds = (parser.seeds)(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"));
        let originals: Vec<_> = seeds.into_iter().map(Original::new).collect();
        for (index, original) in originals.iter().enumerate() {
            assert!(
                (parser.run)(&original.bytes),
                "{name} refuses its valid input {index}"
            );
        }
        let mutant = |seed| originals[seed as usize % originals.len()].mutant(seed);
        let accepted = (0..mutants)
            .filter(|&seed| accepts(parser, seed, &mutant(seed)))
            .count() as u64;
        // All or none would mean that the mutations miss what is read, or never get past the header.
        assert!(
            (1..mutants).contains(&accepted),
            "{name} accepts {accepted} of {mutants}"
        );
    }
}

fn accepts(parser: &Parser, seed: u64, mutant: &[u8]) -> bool {
    let outcome = panic::catch_unwind(|| (parser.run)(mutant));
    let peak = allocator::take_peak();
    match outcome {
        Ok(accepted) if peak <= MOST_MEMORY => accepted,
        _ => {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR"))
                .join(format!("mutant-{}-{seed}", parser.name));
            fs::write(&path, mutant).unwrap();
            panic!(
                "{} caused a panic, or took too much memory ({peak} bytes)",
                path.display()
            );
        }
    }
}
