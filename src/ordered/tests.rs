//! The indexes over records made at run time, which reaches more shapes and states than linking can.

extern crate std;

use std::boxed::Box;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::format;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::string::String;
use std::vec::Vec;

use fastrand::Rng;

use super::batches::{self, BATCH};
use super::sort::sort;
use super::{Index, IndexState, Key, Lookup, Record, Site, Slots};
use crate::format::Source;

fn new_record<K: 'static, V>(
    key: K,
    value: &'static V,
    position: [u32; 3],
    text: &'static str,
) -> Record<K, V> {
    let [line, column, ordinal] = position;
    Record {
        key,
        value,
        slots: Slots::UNBUILT,
        site: Site::new(line, column, ordinal, text),
    }
}

/// The n-th key's value is n, and so is its line. The values lie in another order than the records.
fn index<const UNIQUE: bool>(rng: &mut Rng, keys: &[i32]) -> Index<i32, usize, UNIQUE> {
    let values = Vec::from_iter(0..keys.len()).leak();
    let record = |value: &'static usize| {
        new_record(keys[*value], value, [*value as u32, 1, 0], "\0\0\0file.rs")
    };
    let records = Vec::from_iter(values.iter().map(record)).leak();
    rng.shuffle(records);
    Index {
        records,
        state: Box::leak(Box::new(IndexState::new())),
    }
}

fn find(table: &Lookup, index: Index<i32, usize, true>, key: i32) -> Option<&'static usize> {
    // SAFETY: each test has a table for each index.
    unsafe { Index::find(table, || index, key) }
}

/// Runs `check` on a fresh index, and on one whose first builder never goes on, as after a `fork`.
fn first_and_late<const UNIQUE: bool>(
    rng: &mut Rng,
    keys: &[i32],
    check: impl Fn(Index<i32, usize, UNIQUE>),
) {
    check(index(rng, keys));
    let late = index(rng, keys);
    late.state.abandon_a_sort();
    check(late);
}

#[test]
fn ranks_agree_with_a_sorted_vec() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let spread = 1 << rng.u32(..8);
        let keys = Vec::from_iter((0..seed * 2).map(|_| rng.i32(-spread..spread)));
        let mut model = Vec::from_iter(0..keys.len());
        model.sort_by_key(|&value| keys[value]);

        first_and_late::<false>(rng, &keys, |index| {
            for (rank, value) in model.iter().enumerate() {
                let found = index.at(rank).unwrap().value();
                assert_eq!(
                    (found, index.rank_of(found)),
                    (value, Some(rank)),
                    "seed {seed}"
                );
                assert_eq!(index.rank_of(value), None, "seed {seed}");
            }
            assert!(index.at(model.len()).is_none(), "seed {seed}");
        });
    }
}

/// Sorts thousands of records, as an ordered set and as a map. Some of the keys and module paths are
/// prefixes of others.
fn sorts_like_a_vec<K: Key>(key: impl Fn(&mut Rng) -> K) {
    const TEXTS: [&str; 5] = ["a\0y\0\0", "a\0x\0\0", "a::b\0\0\0", "ab\0\0\0", "\0\0\0"];
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let (texts, lines) = (rng.usize(1..=TEXTS.len()), 1 << rng.u32(..20));
        let entries = Vec::from_iter((0..150 * seed).map(|_| {
            let position = [rng.u32(..lines), rng.u32(..3), rng.u32(..2)];
            (key(rng), position, TEXTS[rng.usize(..texts)])
        }));
        let mut model = Vec::from_iter(0..entries.len());
        model.sort_by_key(|&number| {
            let (key, [line, column, ordinal], text) = entries[number];
            (key, Source::new(text.as_bytes(), line, column, ordinal))
        });

        let to_record = |&(key, position, text)| new_record(key, &0, position, text);
        let records = Vec::from_iter(entries.iter().map(to_record));
        let slots = |at: usize| &records[at].slots;
        sort(
            records.len(),
            |at| &slots(at).by_rank,
            |at| &slots(at).scratch,
            |one, other| records[one].compare(&records[other]).is_lt(),
        );
        let sorted = records.iter().map(|record| record.slots.by_rank.get());
        assert!(sorted.eq(model), "seed {seed}");

        let by_key = BTreeMap::from_iter(records.into_iter().map(|record| (record.key, record)));
        let model = Vec::from_iter(by_key.keys().copied());
        let records = Vec::from_iter(by_key.into_values()).leak();
        rng.shuffle(records);
        let state = Box::leak(Box::new(IndexState::new()));
        let map = Index::<_, _, true> { records, state };
        let sorted = (0..model.len()).map(|rank| map.at(rank).unwrap().key);
        assert!(sorted.eq(model), "seed {seed}");
    }
}

#[test]
fn every_kind_of_key_sorts_like_a_vec() {
    const TEXT: &str = "ab\0abé\0aab\0abbaaaaaaaaaaaaaaaaaaab";
    sorts_like_a_vec(|_| 0_u8);
    sorts_like_a_vec(|rng| rng.i32(-3..3));
    sorts_like_a_vec(|rng| rng.i64(..) >> rng.u32(..64));
    sorts_like_a_vec(|rng| rng.u128(..) >> rng.u32(..128));
    sorts_like_a_vec(|rng| {
        let start = rng.usize(..TEXT.len());
        TEXT.get(start..rng.usize(start..=TEXT.len())).unwrap_or("")
    });
}

#[test]
fn lookups_agree_with_a_btree_map() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let stride = 1 << rng.u32(..24);
        let mut queries = Vec::from_iter((-100..100).map(|number| number * stride));
        rng.shuffle(&mut queries);
        let keys = &queries[..seed as usize];
        let model: BTreeMap<_, _> = keys.iter().zip(0..).collect();

        let (index, tables) = (index(rng, keys), [Lookup::new(), Lookup::new()]);
        tables[1].abandon();
        for (table, query) in tables
            .iter()
            .flat_map(|table| queries.iter().map(move |query| (table, query)))
        {
            assert_eq!(find(table, index, *query), model.get(query), "seed {seed}");
        }
    }
}

#[test]
#[should_panic(
    expected = "the key 5 is registered twice in one map: at file.rs:0:1 and at file.rs:2:1"
)]
fn a_late_lookup_never_picks_one_of_two_duplicates() {
    let index = index::<true>(&mut Rng::with_seed(0), &[5, 6, 5]);
    index.state.abandon_a_sort();
    find(&Lookup::new(), index, 5);
}

#[test]
fn sorting_a_map_finds_a_duplicate_wherever_it_lies() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let stride = 1 << rng.u32(..20);
        let mut keys = Vec::from_iter((0..rng.i32(1..600)).map(|number| number * stride));
        let repeated = keys[rng.usize(..keys.len())];
        let copies = if rng.bool() { 1 } else { rng.usize(2..80) };
        keys.resize(keys.len() + copies, repeated);

        first_and_late::<true>(rng, &keys, |index| {
            let panic =
                catch_unwind(AssertUnwindSafe(|| _ = index.at(0))).expect_err("a duplicate");
            let message = panic.downcast::<String>().unwrap();
            assert!(
                message.starts_with(&format!("the key {repeated} is registered twice")),
                "seed {seed}: {message}"
            );
        });
    }
}

#[test]
fn sorting_takes_n_log_n_comparisons_and_fewer_for_a_run() {
    const LEN: usize = 1 << 12;
    let comparisons = |keys: &[usize]| {
        let (slots, count) = (
            Vec::from_iter((0..LEN).map(|_| Slots::UNBUILT)),
            Cell::new(0),
        );
        sort(
            LEN,
            |at| &slots[at].by_rank,
            |at| &slots[at].scratch,
            |one, other| {
                count.set(count.get() + 1);
                keys[one] < keys[other]
            },
        );
        assert!(
            slots
                .iter()
                .map(|slots| keys[slots.by_rank.get()])
                .eq(0..LEN)
        );
        count.get()
    };

    let mut keys = Vec::from_iter(0..LEN);
    assert!(comparisons(&keys) < LEN);
    keys.reverse();
    assert!(comparisons(&keys) <= LEN * (LEN.ilog2() as usize / 2 + 1));
    Rng::with_seed(0).shuffle(&mut keys);
    assert!(comparisons(&keys) <= LEN * (LEN.ilog2() as usize + 2));
}

#[test]
fn a_late_caller_builds_the_index_once() {
    const LEN: usize = 4 * BATCH;
    let index = index::<false>(&mut Rng::with_seed(0), &[0; LEN]);
    index.state.abandon_a_sort();
    let reads = Cell::new(0);
    let identity = |value: &usize| {
        reads.set(reads.get() + 1);
        *value
    };
    assert_eq!(index.rank_by_identity(identity, 0), Some(0));

    reads.set(0);
    for value in 0..LEN {
        assert_eq!(index.rank_by_identity(identity, value), Some(value));
    }
    assert!(reads.get() <= LEN * (LEN.ilog2() as usize + 1));
}

#[test]
fn a_sort_that_resumes_leaves_a_late_callers_index_whole() {
    const LEN: usize = BATCH + 9;
    let rng = &mut Rng::with_seed(0);
    let keys = Vec::from_iter((0..LEN).map(|_| rng.u8(..40)));
    let mut model = Vec::from_iter(0..LEN);
    model.sort_by_key(|&number| keys[number]);
    let precedes = |one: usize, other: usize| keys[one] < keys[other];

    for interrupted in (0..4 * LEN).step_by(37) {
        let (slots, steps) = (
            Vec::from_iter((0..LEN).map(|_| Slots::UNBUILT)),
            Cell::new(0),
        );
        let slot = |at: usize| &slots[at].by_rank;
        let is_whole = || (0..LEN).all(|at| slot(at).get() == model[at]);
        let scratch = |at: usize| {
            let step = steps.replace(steps.get() + 1);
            if step == interrupted {
                batches::sort(
                    LEN,
                    slot,
                    |one, other| keys[one].cmp(&keys[other]),
                    || false,
                );
            }
            assert!(step < interrupted || is_whole(), "step {step}");
            &slots[at].scratch
        };
        sort(LEN, slot, scratch, precedes);
        assert!(steps.get() > interrupted && is_whole());
    }
}

#[test]
fn threads_that_build_at_once_agree() {
    let keys = Vec::from_iter(0..3 * BATCH as i32);
    for seed in 0..20 {
        let index = index::<true>(&mut Rng::with_seed(seed), &keys);
        let (start, table) = (std::sync::Barrier::new(3), Lookup::new());
        let read = || {
            start.wait();
            for (rank, &key) in keys.iter().enumerate() {
                let value = find(&table, index, key).unwrap();
                assert_eq!((*value, index.rank_of(value)), (rank, Some(rank)));
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(read);
            scope.spawn(read);
            read();
        });
    }
}

/// Giving up would go unnoticed, since a map then bisects.
#[test]
#[cfg(not(miri))]
fn keys_of_every_pattern_get_a_hash_table() {
    fn check<K: Key>(keys: Vec<K>) {
        let table = Lookup::new();
        let address = |number: usize| std::ptr::without_provenance(number + 1);
        // The last key is left out, for a search that fails.
        let builder = table.builder().unwrap();
        builder.build(keys.len() - 1, |number| (keys[number], address(number)));
        for (number, key) in keys.iter().enumerate() {
            let expected = if number + 1 < keys.len() {
                address(number)
            } else {
                std::ptr::null()
            };
            // SAFETY: the table was built from such keys.
            let found = unsafe { table.find::<K>(key.as_query()) };
            assert_eq!(found, Some(expected), "{key:?}");
        }
    }
    for shift in (0..54).step_by(3) {
        check((0..820_u64).map(|number| number << shift).collect());
    }
    check((0..500_u128).map(|number| number << 100).collect());
    check((-128..=127_i8).collect());
    check(Vec::from([""]));
    let texts = |text: &dyn Fn(usize) -> String| {
        (0..800)
            .map(|number| &*text(number).leak())
            .collect::<Vec<&str>>()
    };
    check(texts(&|number| format!("{number}")));
    check(texts(&|number| "a".repeat(number)));
    check(texts(&|number| "\0".repeat(number)));
    check(texts(&|number| {
        format!(
            "{}{number}{}",
            "/".repeat(number % 40),
            "x".repeat(number % 23)
        )
    }));
    check(texts(&|number| {
        format!("/api/v1/organisations/{number:04}/members/list")
    }));
}
