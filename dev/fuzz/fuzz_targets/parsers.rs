//! Gives each input to every parser that the mutation tests cover.
#![no_main]

#[path = "../../../inspect/tests/robustness/parsers.rs"]
mod parsers;

use std::fs;
use std::path::Path;

use parsers::PARSERS;

libfuzzer_sys::fuzz_target!(init: seed_the_corpus(), |input: &[u8]| {
    for parser in PARSERS {
        (parser.run)(input);
    }
});

/// Writes the valid inputs where cargo-fuzz tells libFuzzer to look, before it looks.
fn seed_the_corpus() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let corpus = package.join("corpus/parsers");
    fs::create_dir_all(&corpus).unwrap();
    for parser in PARSERS {
        for (index, seed) in (parser.seeds)(&package.join("../../inspect/tests/fixtures"))
            .iter()
            .enumerate()
        {
            fs::write(corpus.join(format!("{}-{index}", parser.name)), seed).unwrap();
        }
    }
}
