//! `OrderedSet`, as linked into this test program.

use linkage::OrderedSet;

fn names(set: &OrderedSet<&'static str>) -> Vec<&'static str> {
    set.iter().copied().collect()
}

#[linkage::set]
static STAGES: OrderedSet<&str>;

const LATE: i32 = 1000;

#[linkage::entry(STAGES, order = i32::MAX)]
static LAST: &str = "last";
#[linkage::entry(STAGES, order = LATE + 1)]
static COMPUTED: &str = "computed";
#[linkage::entry(STAGES)]
static DEFAULT: &str = "default";
linkage::submit!(STAGES, "ten", order = 10);
linkage::submit!(STAGES, "two", order = 2);
#[linkage::entry(STAGES, order = -1)]
static NEGATIVE: &str = "negative";
linkage::submit!(STAGES, "first", order = i32::MIN);

const IN_ORDER: [&str; 7] = [
    "first", "negative", "default", "two", "ten", "computed", "last",
];

#[test]
fn entries_sort_by_order_which_is_zero_by_default() {
    assert_eq!(names(&STAGES), IN_ORDER);
}

#[test]
fn get_and_index_of_follow_the_order() {
    for (index, name) in IN_ORDER.iter().enumerate() {
        assert_eq!(STAGES.get(index), Some(name));
        assert_eq!(STAGES.index_of(&STAGES[index]), Some(index));
    }
    assert_eq!(STAGES.get(IN_ORDER.len()), None);
    assert_eq!(STAGES.get(usize::MAX), None);
}

#[test]
fn a_named_static_is_the_element_itself() {
    for (entry, index) in [(&NEGATIVE, 1), (&DEFAULT, 2), (&COMPUTED, 5), (&LAST, 6)] {
        assert_eq!(STAGES.index_of(entry), Some(index));
        assert!(std::ptr::eq(&STAGES[index], entry));
    }
}

#[test]
fn an_equal_value_elsewhere_has_no_index() {
    let copy = Box::new(DEFAULT);
    assert_eq!(STAGES.index_of(&copy), None);
}

#[test]
#[should_panic(expected = "index 7 is past a set of 7 entries")]
fn indexing_past_the_end_panics() {
    let _ = STAGES[7];
}

#[test]
fn the_iterator_runs_from_both_ends_and_knows_its_length() {
    let mut stages = STAGES.iter();
    assert_eq!(stages.next_back(), Some(&"last"));
    assert_eq!(stages.nth(1), Some(&"negative"));
    assert_eq!(stages.len(), 4);
    assert!(stages.clone().rev().eq(IN_ORDER[2..6].iter().rev()));
    assert_eq!(stages.nth(4), None);
    assert_eq!(stages.next(), None);
}

#[test]
fn debug_lists_the_entries_in_order() {
    assert_eq!(format!("{STAGES:?}"), format!("{IN_ORDER:?}"));
}

#[test]
fn a_set_without_entries_is_empty() {
    #[linkage::set]
    static NONE: OrderedSet<u8>;

    assert!(NONE.is_empty());
    assert_eq!(
        (NONE.get(0), NONE.iter().next(), NONE.index_of(&0)),
        (None, None, None)
    );
}

#[linkage::set]
static TIED: OrderedSet<&str>;

mod beta {
    #[linkage::entry(super::TIED)]
    static ZEBRA: &str = "beta, first line";
    #[linkage::entry(super::TIED)]
    static ANT: &str = "beta, second line";
}

mod alpha {
    mod inner {
        linkage::submit!(crate::TIED, "alpha::inner");
    }
    linkage::submit!(super::TIED, "alpha");
}

linkage::submit!(TIED, "root");

#[test]
fn ties_go_by_module_path_and_then_by_position() {
    assert_eq!(
        names(&TIED),
        [
            "root",
            "alpha",
            "alpha::inner",
            "beta, first line",
            "beta, second line"
        ]
    );
}

#[test]
fn statics_from_one_macro_call_go_by_name() {
    #[linkage::set]
    static NAMED: OrderedSet<&str>;
    macro_rules! entries {
        ($($name:ident)*) => {$(
            #[linkage::entry(NAMED)]
            static $name: &str = stringify!($name);
        )*};
    }
    entries!(C A B);

    assert_eq!(names(&NAMED), ["A", "B", "C"]);
}

#[test]
fn unnamed_entries_go_by_macro_call_and_then_as_written() {
    #[linkage::set]
    static UNNAMED: OrderedSet<&str>;
    macro_rules! entries {
        ($($name:literal)*) => {$(linkage::submit!(UNNAMED, $name);)*};
    }
    entries!("c" "a" "b");
    entries!("z" "y");

    assert_eq!(names(&UNNAMED), ["c", "a", "b", "z", "y"]);
}

#[test]
fn functions_take_an_order() {
    #[linkage::set]
    static STEPS: OrderedSet<fn(u32) -> u32>;
    #[linkage::entry(STEPS, order = 2)]
    fn double(number: u32) -> u32 {
        number * 2
    }
    #[linkage::entry(STEPS)]
    fn increment(number: u32) -> u32 {
        number + 1
    }

    assert_eq!(STEPS.iter().fold(3, |number, step| step(number)), 8);
}
