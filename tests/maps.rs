//! `Map`, as linked into this test program.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::panic::{self, UnwindSafe};

use linkage::Map;

#[linkage::set]
static PORTS: Map<&'static str, u16>;

const MAIL: &str = "smtp";

#[linkage::entry(PORTS, key = "ssh")]
static SSH: u16 = 22;
#[linkage::entry(PORTS, key = MAIL)]
static SMTP: u16 = 25;
linkage::submit!(PORTS, 443, key = "https");
linkage::submit!(PORTS, 80, key = concat!("ht", "tp"));

#[test]
fn get_takes_a_string_that_dies_before_the_answer() {
    let port = PORTS.get(&String::from("smtp"));
    assert!(std::ptr::eq(port.unwrap(), &SMTP));
    assert!(PORTS.contains_key("http"));
    assert_eq!(
        ["", "ss", "sshd", "SSH"].map(|key| PORTS.get(key)),
        [None; 4]
    );
}

#[test]
fn iteration_is_by_key() {
    assert!(PORTS.keys().eq(["http", "https", "smtp", "ssh"]));
    assert!(PORTS.values().rev().eq(&[22, 25, 443, 80]));
    assert_eq!(
        format!("{PORTS:?}"),
        r#"{"http": 80, "https": 443, "smtp": 25, "ssh": 22}"#
    );
}

#[test]
fn get_and_then_index_of_gives_the_keys_rank() {
    let ranks = ["ssh", "http", "https"].map(|key| PORTS.index_of(PORTS.get(key)?));
    assert_eq!(ranks, [Some(3), Some(0), Some(1)]);
    assert_eq!(PORTS.index_of(&SSH), Some(3));
    assert_eq!(PORTS.index_of(&Box::new(SSH)), None);
}

#[test]
fn get_index_undoes_index_of() {
    assert_eq!(PORTS.get_index(0), Some(("http", &80)));
    assert_eq!(PORTS.index_of(PORTS.get_index(3).unwrap().1), Some(3));
    assert_eq!(
        [4, usize::MAX].map(|index| PORTS.get_index(index)),
        [None; 2]
    );
}

#[test]
fn range_yields_and_panics_as_a_btree_map_does() {
    let model: BTreeMap<_, _> = PORTS.iter().collect();
    let keys = ["", "http", "httpa", "https", "ssh", "z"].map(String::from);
    let bounds = || {
        let both = keys
            .iter()
            .flat_map(|key| [Included(&**key), Excluded(&**key)]);
        both.chain([Unbounded])
    };
    for range in bounds().flat_map(|start| bounds().map(move |end| (start, end))) {
        let ours = panic::catch_unwind(|| Vec::from_iter(PORTS.range(range)));
        let theirs = panic::catch_unwind(|| {
            Vec::from_iter(
                model
                    .range::<str, _>(range)
                    .map(|(key, port)| (*key, *port)),
            )
        });
        assert_eq!(ours.ok(), theirs.ok(), "{range:?}");
    }
    assert_eq!(PORTS.range(..).len(), 4);
    assert_eq!(PORTS.range("h".."s").next_back(), Some(("https", &443)));
}

#[test]
fn a_map_without_entries_finds_nothing() {
    #[linkage::set]
    static NONE: Map<&'static str, u8>;

    assert!(NONE.is_empty());
    assert_eq!(
        (NONE.get(""), NONE.iter().next(), NONE.index_of(&0)),
        (None, None, None)
    );
}

mod other {
    #[linkage::set]
    pub static PORTS: linkage::Map<&'static str, u16>;
    linkage::submit!(PORTS, 2222, key = "ssh");
}

#[test]
fn two_maps_of_one_name_may_have_the_same_literal_key() {
    assert_eq!(PORTS.get("ssh"), Some(&22));
    assert_eq!(other::PORTS.get("ssh"), Some(&2222));
}

/// Links a map from each key to its own spelling, and compares it with a `BTreeMap`.
macro_rules! assert_acts_as_btree_map {
    ($ty:ty, present: [$($key:expr),* $(,)?], absent: $absent:expr) => {{
        #[linkage::set]
        static MAP: Map<$ty, &str>;
        $(linkage::submit!(MAP, stringify!($key), key = $key);)*

        let model: BTreeMap<$ty, &str> = [$(($key, stringify!($key))),*].into();
        assert_eq!(Vec::from_iter(MAP.iter().map(|(key, value)| (key, *value))), Vec::from_iter(model.clone()));
        for (rank, (&key, value)) in model.iter().enumerate() {
            assert_eq!(MAP.get(key), Some(value));
            assert_eq!(MAP.index_of(MAP.get(key).unwrap()), Some(rank));
        }
        for key in $absent {
            assert_eq!(MAP.get(key), None, "{key:?}");
        }
    }};
}

#[test]
fn literal_keys_may_hold_what_an_assembler_would_read_as_syntax() {
    assert_acts_as_btree_map!(
        &'static str,
        present: [
            "", " ", "\"", "'", "\\", "\\n", "\n", "\r\n", "\t", "\0", "a\0b", "{", "}", "{0}", "{{}}",
            "@", "a@b", "a@@b", "%", "%22%", "\"%", ".22.", "#", ";", "//", "/*", "*/", ",", ":", "$",
            "$0", "a b", "a.b", "a_b", "a-b", "A_b", "*", "?", "[a]", r#"r"aw"#, "é", "e\u{301}",
            "键", "🦀", "\u{7f}", "\u{85}", "\u{2028}", "\u{feff}",
        ],
        absent: ["  ", "\0\0", "a", "a\0c", "e", "🦞"]
    );
}

#[test]
fn long_keys_may_differ_only_in_the_middle() {
    assert_acts_as_btree_map!(
        &'static str,
        present: [
            "same-head-1-same-tail",
            "same-head-2-same-tail",
            "01234567a89abcdef",
            "01234567b89abcdef",
            "the same first forty bytes, more or less: 1, and the same forty or so after it too",
            "the same first forty bytes, more or less: 2, and the same forty or so after it too",
            "aaaaaaaa",
            "aaaaaaaaa",
            "aaaaaaaaaaaaaaaa",
            "aaaaaaaaaaaaaaaaa",
        ],
        absent: ["same-head-3-same-tail", "01234567c89abcdef", "aaaaaaa", "aaaaaaaaaaaaaaaaaa"]
    );
}

#[test]
fn signed_keys_sort_by_value() {
    assert_acts_as_btree_map!(i8, present: [1, -1, 127, 0, -128, 10, 9], absent: [-127, 2, 126]);
    assert_acts_as_btree_map!(i64, present: [i64::MAX, -1, i64::MIN, 0xffff_ffff], absent: [0, 1]);
}

#[test]
fn wide_keys_may_differ_only_in_their_upper_half() {
    assert_acts_as_btree_map!(
        u128,
        present: [1, 1 << 64 | 1, 1 << 127 | 1, 0, 340_282_366_920_938_463_463_374_607_431_768_211_455],
        absent: [1 << 64, 2 << 64 | 1, u64::MAX.into()]
    );
    assert_acts_as_btree_map!(i128, present: [i128::MIN, -1, i128::MAX, -(1 << 64)], absent: [0, 1 << 64]);
}

#[test]
fn bytes_are_keys() {
    assert_acts_as_btree_map!(u8, present: [b'z', b'\n', 0xff, b'a'], absent: [0, b'b']);
}

#[test]
fn every_key_from_0_to_199_is_found() {
    #[linkage::set]
    static SQUARES: Map<u32, u32>;
    macro_rules! squares {
        ([$($tens:literal)*] $ones:tt) => {$(squares!($tens $ones);)*};
        ($tens:literal [$($ones:literal)*]) => {$(
            linkage::submit!(SQUARES, u32::pow($tens + $ones, 2), key = $tens + $ones);
        )*};
    }
    squares!([100 0 10 20 30 40 50 60 70 80 90 190 180 170 160 150 140 130 120 110] [5 0 9 1 8 2 7 3 6 4]);

    assert!(SQUARES.keys().eq(0..200));
    for key in 0..1000 {
        assert_eq!(SQUARES.get(key).copied(), (key < 200).then_some(key * key));
    }
}

fn panic_message<T>(action: impl FnOnce() -> T + UnwindSafe) -> String {
    let payload = panic::catch_unwind(action).err().expect("a panic");
    *payload.downcast().expect("a formatted message")
}

#[linkage::set]
static CLASHING: Map<&'static str, u8>;

const BUILD: &str = "build";
const FIRST_LINE: u32 = line!() + 1;
#[linkage::entry(CLASHING, key = "build")]
static LITERAL: u8 = 1;
linkage::submit!(CLASHING, 2, key = "check");
linkage::submit!(CLASHING, 3, key = BUILD);

#[test]
fn a_duplicate_panics_on_every_use_with_its_key_and_both_places() {
    let expected = format!(
        "the key \"build\" is registered twice in one map: at {file}:{FIRST_LINE}:1 and at {file}:{}:1",
        FIRST_LINE + 3,
        file = file!(),
    );
    for _ in 0..2 {
        assert_eq!(panic_message(|| CLASHING.get("check")), expected);
        assert_eq!(panic_message(|| CLASHING.get("build")), expected);
        assert_eq!(panic_message(|| CLASHING.contains_key("absent")), expected);
        assert_eq!(panic_message(|| CLASHING.len()), expected);
        assert_eq!(panic_message(|| CLASHING.iter().next()), expected);
        assert_eq!(panic_message(|| CLASHING.index_of(&LITERAL)), expected);
    }
}

#[test]
#[should_panic(expected = "the key -7 is registered twice")]
fn a_duplicate_integer_is_named() {
    #[linkage::set]
    static NUMBERS: Map<i16, u8>;
    linkage::submit!(NUMBERS, 1, key = -3 - 4);
    linkage::submit!(NUMBERS, 2, key = 3 - 10);

    let _ = NUMBERS.get(0);
}
