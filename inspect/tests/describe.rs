//! `#[derive(Describe)]`, read back from this program's own file.

// The portable back end leaves no entries in the file.
#![cfg(not(linkage_portable))]
#![allow(dead_code, reason = "only the reader looks at the sets")]

mod support;
#[path = "fixtures/types.rs"]
mod types;

use std::borrow::Cow;
use std::cell::Cell;
use std::ffi::CStr;
use std::marker::PhantomData;
use std::mem::offset_of;
use std::panic::Location;
use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicPtr;

use linkage::{Describe, Set};
use linkage_inspect::Image;
use linkage_testkit::Run;
use serde_json::{Value, json};
use support::{linkage, this_program};

fn dump(set: &str) -> Value {
    support::json(linkage("dump", this_program(), &[set]))
}

fn layout(set: &str) -> Value {
    support::json(linkage("layout", this_program(), &[set]))
}

fn table(subcommand: &str, set: &str) -> String {
    linkage(subcommand, this_program(), &[set]).succeed().stdout
}

/// Declares a set with one entry.
macro_rules! single {
    ($name:ident: $element:ty = $value:expr) => {
        #[linkage::set]
        static $name: Set<$element>;
        linkage::submit!($name, $value);
    };
}

#[test]
fn every_type_reads_as_debug_prints_it() {
    let mut printed = Vec::new();
    types::print(&mut |line| printed.push(line.to_string()));

    let image = Image::open(this_program()).unwrap();
    let catalog = image.catalog().unwrap();
    let name = |line: &str| line.split(' ').next().unwrap().to_owned();
    for expected in printed.chunk_by(|one, other| name(one) == name(other)) {
        let name = name(&expected[0]);
        let contents = catalog
            .find(&format!("types::{name}"))
            .unwrap()
            .contents(&image)
            .unwrap();
        let read: Vec<_> = contents
            .entries()
            .map(|entry| format!("{name} {}", entry.unwrap().value))
            .collect();
        assert_eq!(read, expected);
    }
    assert!(printed.len() > 60);
}

#[test]
fn json_has_a_form_for_what_it_lacks() {
    assert_eq!(
        dump("FLOATS"),
        json!([[0.1, -2.5e-300], ["NaN", "-inf"], [-0.0, 1.0]])
    );
    assert_eq!(dump("C_STRUCTS"), json!([{"0": 1, "1": 2, "2": 3}]));
    assert_eq!(
        dump("NUMBERED_ENUMS"),
        json!([{"Below": {"0": 1}}, "Next", {"Above": {"by": -2}}])
    );
    assert_eq!(
        dump("THREE_OPTIONS"),
        json!([null, {"Some": null}, {"Some": {"Some": null}}, {"Some": {"Some": 3}}])
    );

    let integers = linkage("dump", this_program(), &["types::UNSIGNED", "--json"])
        .succeed()
        .stdout;
    assert!(
        integers.contains(&format!(",{},{},", u64::MAX, u128::MAX)),
        "{integers}"
    );

    single!(NOT_UTF8: &CStr = c"\xff!");
    assert_eq!(dump("NOT_UTF8"), json!([[255, 33]]));
}

#[test]
fn a_cow_reads_as_what_it_holds() {
    #[derive(Describe)]
    struct Cows {
        text: Cow<'static, str>,
        owned: Cow<'static, str>,
        list: Cow<'static, [u16]>,
        some: Option<Cow<'static, str>>,
        none: Option<Cow<'static, [u8]>>,
    }
    single!(COWS: Cows = Cows {
        text: Cow::Borrowed("moo"),
        owned: Cow::Owned(String::new()),
        list: Cow::Borrowed(&[1, 2]),
        some: Some(Cow::Owned(String::new())),
        none: None,
    });
    assert_eq!(
        dump("COWS"),
        json!([{"text": "moo", "owned": "", "list": [1, 2], "some": "", "none": null}])
    );
    let drawn = table("layout", "COWS");
    assert!(
        drawn.contains(" Cow<str> ") && drawn.contains(" Cow<[u16]> "),
        "{drawn}"
    );
}

#[test]
fn a_location_reads_as_its_file_line_and_column() {
    const HERE: &Location = Location::caller();
    single!(PLACES: (&Location, Option<Location>, Option<Location>) = (HERE, Some(*HERE), None));
    let here = json!({"file": HERE.file(), "line": HERE.line(), "column": HERE.column()});
    assert_eq!(dump("PLACES"), json!([[here, here, null]]));
    assert!(table("dump", "PLACES").contains(&format!("({HERE}, Some({HERE}), None)")));
}

#[test]
fn a_cycle_is_shown_once() {
    #[derive(Describe)]
    struct Parent {
        name: &'static str,
        children: &'static [Child],
    }
    #[derive(Describe)]
    struct Child {
        parent: &'static Parent,
        itself: &'static Child,
    }
    static PARENT: Parent = Parent {
        name: "root",
        children: &CHILDREN,
    };
    static CHILDREN: [Child; 1] = [Child {
        parent: &PARENT,
        itself: &CHILDREN[0],
    }];
    single!(FAMILIES: &Parent = &PARENT);
    let child = json!({"parent": {"$cycle": 2}, "itself": {"$cycle": 1}});
    assert_eq!(
        dump("FAMILIES"),
        json!([{"name": "root", "children": [child]}])
    );

    #[derive(Describe)]
    struct Ring<T: 'static>(T, &'static Ring<T>);
    #[linkage::set]
    static RINGS: Set<Ring<u8>>;
    #[linkage::entry(RINGS)]
    static FIRST: Ring<u8> = Ring(1, &SECOND);
    static SECOND: Ring<u8> = Ring(2, &FIRST);
    assert_eq!(
        dump("RINGS"),
        json!([{"0": 1, "1": {"0": 2, "1": {"$cycle": 2}}}])
    );
}

#[test]
fn a_value_that_is_shared_is_no_cycle() {
    #[derive(Describe)]
    struct Shared(u8);
    static SHARED: Shared = Shared(1);
    single!(SHARING: [&Shared; 2] = [&SHARED, &SHARED]);
    assert_eq!(dump("SHARING"), json!([[{"0": 1}, {"0": 1}]]));
}

// MSVC keeps symbols in another file.
#[cfg(not(target_env = "msvc"))]
mod functions {
    use super::*;

    fn first_word(text: &str) -> &str {
        text.split(' ').next().unwrap()
    }
    fn add(left: &u32, right: u32) -> u32 {
        left + right
    }
    fn report(_: &mut String, _: &[u8], _: &str) {}
    extern "C" fn negate(number: i32) -> i32 {
        -number
    }
    fn stop() -> ! {
        panic!()
    }

    type Add = fn(&u32, u32) -> u32;
    type Negate = unsafe extern "C" fn(i32) -> i32;
    type Trim = fn(&str) -> &str;

    #[test]
    fn function_pointers_show_as_names() {
        #[derive(Describe)]
        struct Callbacks<T: 'static> {
            spelt: for<'a> fn(text: &'a str) -> &'a str,
            many: Option<fn(&mut String, &[u8], &str)>,
            absent: Option<fn(T)>,
            listed: &'static [fn() -> !],
            aliased: Add,
            foreign: Option<Negate>,
            borrowing: Trim,
            generic: T,
        }
        single!(CALLBACKS: Callbacks<fn(&str) -> &str> = Callbacks {
            spelt: first_word,
            many: Some(report),
            absent: None,
            listed: &[stop],
            aliased: add,
            foreign: Some(negate),
            borrowing: first_word,
            generic: first_word,
        });
        let expected = json!([{
            "spelt": "describe::functions::first_word",
            "many": "describe::functions::report",
            "absent": null,
            "listed": ["describe::functions::stop"],
            "aliased": "describe::functions::add",
            "foreign": "describe::functions::negate",
            "borrowing": "describe::functions::first_word",
            "generic": "describe::functions::first_word",
        }]);
        assert_eq!(dump("CALLBACKS"), expected);
    }

    #[test]
    fn a_set_of_an_alias_is_described() {
        single!(ALIASED: Add = add);
        assert_eq!(dump("ALIASED"), json!(["describe::functions::add"]));
    }
}

#[test]
fn raw_pointers_are_named_and_not_followed() {
    #[derive(Describe)]
    struct Pointers {
        null: *const u8,
        register: *mut u32,
        absent: Option<NonNull<String>>,
        named: AtomicPtr<[u64; 4]>,
    }
    // SAFETY: nothing follows the pointers.
    unsafe impl Sync for Pointers {}
    static TABLE: [u64; 4] = [1, 2, 3, 4];
    single!(POINTERS: Pointers = Pointers {
        null: ptr::null(),
        register: ptr::without_provenance_mut(0x7fff_1000),
        absent: None,
        named: AtomicPtr::new((&raw const TABLE).cast_mut()),
    });
    let [pointers] = &dump("POINTERS").as_array().unwrap().clone()[..] else {
        panic!("one entry")
    };
    assert_eq!(
        [
            &pointers["null"],
            &pointers["register"],
            &pointers["absent"]
        ],
        [&json!("0x0"), &json!("0x7fff1000"), &Value::Null]
    );
    let named = pointers["named"].as_str().unwrap();
    assert!(
        if cfg!(target_env = "msvc") {
            named.starts_with("0x")
        } else {
            named.ends_with("::TABLE")
        },
        "{named}"
    );
}

#[test]
fn a_skipped_field_needs_no_description() {
    struct Secret(u32);
    #[derive(Describe)]
    #[repr(C)]
    struct Account<T> {
        id: u32,
        #[describe(skip)]
        secret: T,
        marker: PhantomData<String>,
    }
    single!(ACCOUNTS: Account<Secret> = Account { id: 1, secret: Secret(2), marker: PhantomData });
    assert_eq!(dump("ACCOUNTS"), json!([{"id": 1, "marker": []}]));
    let skipped = json!({"kind": "skipped", "name": null, "type": null, "offset": 4, "size": 4});
    assert_eq!(layout("ACCOUNTS")[0]["spans"][1], skipped);
    assert_eq!(layout("ACCOUNTS")[0]["name"], "Account<_>");
}

#[test]
fn an_option_whose_tag_is_in_a_skipped_field_shows_as_bytes() {
    #[derive(Describe)]
    struct Hidden(#[describe(skip)] bool);
    single!(HIDDEN: (Option<Hidden>,) = (Some(Hidden(true)),));
    assert_eq!(dump("HIDDEN"), json!([[{"bytes": "01", "pointers": []}]]));
}

#[test]
fn an_undescribed_element_shows_as_bytes_and_pointers_with_a_hint() {
    #[repr(C)]
    struct Opaque(Cell<[u8; 8]>, &'static CStr);
    // SAFETY: nothing uses the cell.
    unsafe impl Sync for Opaque {}
    single!(OPAQUE: Opaque = Opaque(Cell::new([1, 2, 3, 4, 5, 6, 7, 0xab]), c"found"));

    let finished = linkage("dump", this_program(), &["OPAQUE"]).succeed();
    assert!(
        finished
            .stdout
            .contains("\n01 02 03 04 05 06 07 ab &\"found\" "),
        "{finished}"
    );
    assert_eq!(
        finished.stderr,
        "hint: `Opaque` has no description; add `#[derive(linkage::Describe)]` to see its fields\n"
    );
    let entry = &dump("OPAQUE")[0];
    assert_eq!(
        (
            &entry["pointers"][0]["offset"],
            &entry["pointers"][0]["text"]
        ),
        (&json!(8), &json!("found"))
    );
    assert_eq!(layout("OPAQUE")[0]["size"], size_of::<Opaque>());
}

#[test]
fn a_summary_replaces_the_fields_for_people_only() {
    #[derive(Describe)]
    #[describe(summary = "{{{id}}} {name}, {inner}")]
    struct Labelled {
        id: u8,
        name: &'static str,
        inner: Inner,
    }
    #[derive(Describe)]
    #[describe(summary = "{0}%")]
    struct Inner(i8);
    single!(LABELLED: Labelled = Labelled { id: 7, name: "seven", inner: Inner(-1) });
    let table = table("dump", "LABELLED");
    assert!(
        table.starts_with("value") && table.contains("\n{7} seven, -1%"),
        "{table}"
    );
    assert_eq!(
        dump("LABELLED"),
        json!([{"id": 7, "name": "seven", "inner": {"0": -1}}])
    );
}

#[test]
fn layout_agrees_with_the_compiler() {
    #[derive(Describe)]
    struct Shuffled {
        a: u8,
        b: u64,
        c: (u16, Option<&'static [char]>),
    }
    #[linkage::set]
    static SHUFFLED: Set<Shuffled>;
    let layout = &layout("SHUFFLED")[0];
    let field = |name: &str| {
        let span = layout["spans"]
            .as_array()
            .unwrap()
            .iter()
            .find(|span| span["name"] == name)
            .unwrap();
        json!([span["offset"], span["type"]])
    };
    assert_eq!(field("a"), json!([offset_of!(Shuffled, a), "u8"]));
    assert_eq!(field("b"), json!([offset_of!(Shuffled, b), "u64"]));
    assert_eq!(
        field("c"),
        json!([offset_of!(Shuffled, c), "(u16, Option<&[char]>)"])
    );
    assert_eq!(
        json!([layout["size"], layout["align"], layout["reordering"]]),
        json!([size_of::<Shuffled>(), align_of::<Shuffled>(), null])
    );
}

#[test]
fn layout_draws_padding_and_suggests_an_order() {
    #[derive(Describe)]
    #[repr(C)]
    struct Wasteful {
        flag: bool,
        count: u32,
        mode: Mode,
        #[describe(skip)]
        spare: [u8; 3],
    }
    #[derive(Describe)]
    #[repr(u8)]
    enum Mode {
        Off,
        Level(u16),
    }
    #[linkage::set]
    static WASTEFUL: Set<Wasteful>;
    let expected = "\
Wasteful: 16 bytes, aligned to 4, repr(C), 4 bytes of padding
field      type  offset  size
flag       bool  0       1     |#               |
(padding)        1       3     | ...            |
count      u32   4       4     |    ####        |
mode       Mode  8       4     |        ####    |
(skipped)        12      3     |            ??? |
(padding)        15      1     |               .|
In the order count, mode, flag, #4 it would take 12 bytes instead of 16.

Mode: 4 bytes, aligned to 2
variant  field      type  offset  size
Off      (tag)            0       1     |#   |
         (padding)        1       3     | ...|
Level    (tag)            0       1     |#   |
         (padding)        1       1     | .  |
         0          u16   2       2     |  ##|
";
    assert_eq!(table("layout", "WASTEFUL"), expected);

    #[repr(C)]
    struct Suggested(u32, Mode, bool, [u8; 3]);
    assert_eq!(size_of::<Suggested>(), 12);
}

#[test]
fn no_order_is_suggested_where_it_would_not_help() {
    #[derive(Describe)]
    #[repr(C, align(16))]
    struct Roomy(u8, u32, u8);
    #[linkage::set]
    static ROOMY: Set<Roomy>;
    assert_eq!(layout("ROOMY")[0]["reordering"], Value::Null);
}

#[test]
fn a_table_that_is_too_large_to_keep_is_printed_whole() {
    static LONG: [u8; 900_000] = [255; 900_000];
    #[linkage::set]
    static LARGE: linkage::OrderedSet<(u8, &[u8])>;
    macro_rules! entries {
        ($($number:literal)*) => { $(linkage::submit!(LARGE, ($number, &LONG), order = $number);)* };
    }
    entries!(1 2 3 4 5 6);
    let table = table("dump", "LARGE");
    let rows = table.lines().skip(1).filter(|row| row.len() > 4_500_000);
    let numbers = rows.map(|row| &row[row.find('(').unwrap()..][1..2]);
    assert_eq!(Vec::from_iter(numbers), ["1", "2", "3", "4", "5", "6"]);
}
