//! Seeded random collections, linked across crates and modules, against `BTreeMap` and a sorted `Vec`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Debug, Write};

use fastrand::Rng;
use linkage_testkit::{Build, Package};

const CRATES: [&str; 2] = ["framework", "app"];
const MODULES: [&str; 3] = ["b", "a", "ab"];
const SIZES: [usize; 7] = [0, 1, 2, 3, 8, 33, 70];

/// A program under construction, and what it must print.
#[derive(Default)]
struct Program {
    declarations: String,
    /// The items of each `(crate, module)`.
    modules: BTreeMap<(&'static str, &'static str), String>,
    main: String,
    expected: Vec<String>,
}

impl Program {
    fn declare(&mut self, ty: &str) -> String {
        let name = format!("SET_{}", self.declarations.lines().count());
        writeln!(
            self.declarations,
            "#[linkage::set] pub static {name}: linkage::{ty};"
        )
        .unwrap();
        name
    }

    /// Adds `value` in a random place and spelling, and returns the module's path.
    fn add(&mut self, rng: &mut Rng, set: &str, value: usize, parameter: &str) -> String {
        let (krate, module) = (rng.choice(CRATES).unwrap(), rng.choice(MODULES).unwrap());
        *self.modules.entry((krate, module)).or_default() += &match rng.bool() {
            true => format!(
                "#[linkage::entry({set}{parameter})] static {set}_{value}: usize = {value};\n"
            ),
            false => format!("linkage::submit!({set}, {value}{parameter});\n"),
        };
        format!("{krate}::{module}")
    }

    fn expect(&mut self, expression: &str, value: impl Debug) {
        writeln!(self.main, "println!(\"{{:?}}\", {expression});").unwrap();
        self.expected.push(format!("{value:?}"));
    }

    fn ordered_set(&mut self, rng: &mut Rng, size: usize) {
        let set = self.declare("OrderedSet<usize>");
        let mut model = Vec::new();
        for value in 0..size {
            let order = [None, Some(rng.i32(-2..3)), Some(rng.i32(..))][rng.usize(..3)];
            let parameter = order.map_or(String::new(), |order| format!(", order = {order}"));
            let module = self.add(rng, &set, value, &parameter);
            // Within a module, a later value is on a later line.
            model.push((order.unwrap_or(0), module, value));
        }
        model.sort();

        let values: Vec<_> = model.iter().map(|(.., value)| value).collect();
        self.expect(&set, values);
        self.expect(
            &format!("{set}.iter().flat_map(|entry| {set}.index_of(entry)).collect::<Vec<_>>()"),
            Vec::from_iter(0..size),
        );
    }

    fn map<K: Ord + Debug>(
        &mut self,
        rng: &mut Rng,
        size: usize,
        ty: &str,
        key: fn(&mut Rng) -> K,
    ) {
        let map = self.declare(&format!("Map<{ty}, usize>"));
        let mut model = BTreeMap::new();
        while model.len() < size {
            let value = model.len();
            model.entry(key(rng)).or_insert_with_key(|key| {
                self.add(rng, &map, value, &format!(", key = {key:?}"));
                value
            });
        }
        self.expect(&map, &model);

        let strangers: Vec<_> = (0..20).map(|_| key(rng)).collect();
        let queries: BTreeSet<_> = model.keys().chain(&strangers).collect();
        let answer = |query: &&K| {
            Some((
                model.get(query)?,
                model.keys().position(|key| key == *query)?,
            ))
        };
        self.expect(
            &format!(
                "{queries:?}.map(|key| {map}.get(key).map(|value| (value, {map}.index_of(value).unwrap())))",
                queries = Vec::from_iter(&queries),
            ),
            Vec::from_iter(queries.iter().map(answer)),
        );
    }

    fn source(&self, krate: &str, import: &str) -> String {
        let modules = self
            .modules
            .iter()
            .filter(|((owner, _), _)| *owner == krate);
        modules
            .map(|((_, module), items)| format!("mod {module} {{\nuse {import}::*;\n{items}}}\n"))
            .collect()
    }

    fn run(&self) -> String {
        let framework = self.declarations.clone() + &self.source("framework", "crate");
        let main = format!("fn main() {{\nuse framework::*;\n{}}}\n", self.main);
        let app = Package::bin("app", &(self.source("app", "framework") + &main));
        Build::new(&app.dependency(&Package::lib("framework", &framework)))
            .build()
            .run()
    }
}

/// A small alphabet, so that keys share their heads and tails.
fn text(rng: &mut Rng) -> String {
    let longest = rng.choice([2, 9, 40]).unwrap();
    let letters = ['a', 'a', 'a', 'a', 'b', ' ', '"', '\0', 'é', '{'];
    (0..rng.usize(..=longest))
        .map(|_| rng.choice(letters).unwrap())
        .collect()
}

#[test]
fn linked_collections_agree_with_the_models() {
    for seed in 0..2 {
        let (rng, mut program) = (&mut Rng::with_seed(seed), Program::default());
        for size in SIZES {
            program.ordered_set(rng, size);
            program.map(rng, size, "&'static str", text);
            program.map(rng, size, "u8", |rng| rng.u8(..));
            program.map(rng, size, "i128", |rng| rng.i128(..) >> rng.u32(..128));
        }

        let printed = program.run();
        assert_eq!(
            printed.lines().count(),
            program.expected.len(),
            "seed {seed}"
        );
        for (line, expected) in printed.lines().zip(&program.expected) {
            assert_eq!(line, expected, "seed {seed}");
        }
    }
}
