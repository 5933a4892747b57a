//! The first use of an `OrderedSet` or a `Map` builds its index. It may happen anywhere.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::OnceLock;

use linkage::{Map, OrderedSet};
use linkage_testkit::{Build, Package};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Declares both collections, and `answers()`, which builds each of their indexes.
macro_rules! collections {
    () => {
        #[linkage::set]
        static SET: OrderedSet<char>;
        linkage::submit!(SET, 'b', order = 2);
        linkage::submit!(SET, 'c', order = 3);
        linkage::submit!(SET, 'a', order = 1);

        #[linkage::set]
        static MAP: Map<&'static str, char>;
        linkage::submit!(MAP, 'y', key = "two");
        linkage::submit!(MAP, 'x', key = "one");

        fn answers() -> Answers {
            let two = MAP.get("two").unwrap();
            (SET[0], SET.index_of(&SET[2]), *two, MAP.index_of(two))
        }
    };
}

type Answers = (char, Option<usize>, char, Option<usize>);
const EXPECTED: Answers = ('a', Some(2), 'y', Some(1));

#[test]
fn it_allocates_nothing() {
    collections!();

    let before = ALLOCATIONS.get();
    assert_eq!(answers(), EXPECTED);
    assert_eq!(ALLOCATIONS.get(), before);

    std::hint::black_box(Box::new(0));
    assert_eq!(ALLOCATIONS.get(), before + 1, "the allocator counts");
}

#[test]
fn it_may_happen_in_the_earliest_init_function() {
    collections!();
    static BEFORE_MAIN: OnceLock<Answers> = OnceLock::new();
    #[linkage::init(unsafe, priority = 0)]
    fn read_early() {
        BEFORE_MAIN.get_or_init(answers);
    }

    assert_eq!(BEFORE_MAIN.get(), Some(&EXPECTED));
    assert_eq!(answers(), EXPECTED);
}

#[test]
fn threads_that_race_for_it_all_get_the_right_answers() {
    let program = Build::new(&Package::bin(
        "race",
        include_str!("fixtures/first_use_race.rs"),
    ))
    .build();
    // Each process has one first use.
    for _ in 0..20 {
        assert_eq!(program.run(), "4 threads agree on 256 entries\n");
    }
}
