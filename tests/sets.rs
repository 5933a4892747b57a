//! What a set holds, and how it is read.

#![forbid(unsafe_code)]

use std::fmt::Display;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{ptr, thread};

use linkage::Set;

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

#[linkage::set]
static PRIMES: Set<u32>;

#[linkage::entry(PRIMES)]
static TWO: u32 = 2;

mod elsewhere {
    #[linkage::entry(super::PRIMES)]
    pub static THREE: u32 = 3;

    linkage::submit!(crate::PRIMES, 5);

    mod private {
        #[linkage::entry(crate::PRIMES)]
        static SEVEN: u32 = 3 + 4;
    }
}

#[test]
fn entries_from_every_module_are_in_the_set() {
    assert_eq!(sorted(PRIMES.iter().copied()), [2, 3, 5, 7]);
}

#[test]
fn a_set_reads_like_a_slice() {
    let slice: &'static [u32] = &PRIMES;

    let mut visited = Vec::new();
    for prime in &PRIMES {
        visited.push(*prime);
    }
    assert_eq!(visited, slice);
    assert_eq!(PRIMES.len(), 4);
    assert_eq!(PRIMES[3], slice[3]);
    assert_eq!(PRIMES[1..3], slice[1..3]);
    assert_eq!(PRIMES.get(4), None);
    assert!(PRIMES.contains(&5));
    assert_eq!(format!("{PRIMES:?}"), format!("{slice:?}"));
}

#[test]
#[should_panic(expected = "index out of bounds")]
fn indexing_past_the_end_panics() {
    std::hint::black_box(PRIMES[4]);
}

#[test]
fn a_set_without_entries_is_empty_and_aligned() {
    #[derive(Debug)]
    #[repr(align(64))]
    struct CacheLine(#[expect(dead_code)] u8);

    #[linkage::set]
    static NOTHING: Set<CacheLine>;

    assert!(NOTHING.is_empty());
    assert!(NOTHING.as_ptr().is_aligned());
    assert_eq!(format!("{NOTHING:?}"), "[]");
}

#[test]
fn index_of_gives_the_position_of_a_named_entry() {
    assert_eq!(PRIMES[PRIMES.index_of(&TWO).unwrap()], 2);
    assert_eq!(PRIMES[PRIMES.index_of(&elsewhere::THREE).unwrap()], 3);
    for (index, prime) in PRIMES.iter().enumerate() {
        assert_eq!(PRIMES.index_of(prime), Some(index));
    }
}

#[test]
fn index_of_knows_entries_by_address_and_not_by_value() {
    #[linkage::set]
    static OTHER: Set<u32>;
    #[linkage::entry(OTHER)]
    static OTHER_TWO: u32 = 2;
    static PLAIN_TWO: u32 = 2;

    assert_eq!(OTHER.index_of(&OTHER_TWO), Some(0));
    assert_eq!(PRIMES.index_of(&OTHER_TWO), None);
    assert_eq!(PRIMES.index_of(&PLAIN_TWO), None);
}

#[test]
fn equal_entries_are_not_merged() {
    #[linkage::set]
    static ZEROS: Set<u64>;
    #[linkage::entry(ZEROS)]
    static NAMED: u64 = 0;
    linkage::submit!(ZEROS, 0);
    linkage::submit!(ZEROS, 0);

    assert_eq!(ZEROS[..], [0, 0, 0]);
}

#[test]
fn a_named_entry_is_the_element_itself() {
    #[linkage::set]
    static COUNTERS: Set<AtomicU32>;
    #[linkage::entry(COUNTERS)]
    static HITS: AtomicU32 = AtomicU32::new(1);

    HITS.fetch_add(10, Ordering::Relaxed);
    COUNTERS[0].fetch_add(100, Ordering::Relaxed);

    let hits: &AtomicU32 = &HITS;
    assert!(ptr::eq(hits, &COUNTERS[0]));
    assert_eq!(HITS.load(Ordering::Relaxed), 111);
}

#[test]
fn entries_may_hold_locks_and_own_memory() {
    #[linkage::set]
    static LOGS: Set<Mutex<Vec<String>>>;
    #[linkage::entry(LOGS)]
    static AUDIT: Mutex<Vec<String>> = Mutex::new(Vec::new());

    LOGS[0].lock().unwrap().push("opened".to_owned());
    assert_eq!(*AUDIT.lock().unwrap(), ["opened"]);
}

#[test]
fn entries_may_be_trait_objects() {
    #[linkage::set]
    static LABELS: Set<&'static (dyn Display + Sync)>;
    #[linkage::entry(LABELS)]
    static NUMBER: &(dyn Display + Sync) = &42;
    linkage::submit!(LABELS, &"text");

    assert_eq!(
        sorted(LABELS.iter().map(ToString::to_string)),
        ["42", "text"]
    );
}

#[test]
fn entries_may_be_closures_that_capture_nothing() {
    #[linkage::set]
    static STEPS: Set<fn(u32) -> u32>;
    #[linkage::entry(STEPS)]
    static DOUBLE: fn(u32) -> u32 = |n| n * 2;
    linkage::submit!(STEPS, |n| n.pow(2));

    #[linkage::set]
    static CALLBACKS: Set<&'static (dyn Fn(u32) -> u32 + Sync)>;
    linkage::submit!(CALLBACKS, &|n| n + 1);

    assert_eq!(sorted(STEPS.iter().map(|step| step(5))), [10, 25]);
    assert_eq!(CALLBACKS[0](5), 6);
}

#[test]
fn a_submitted_value_may_contain_bare_commas() {
    #[linkage::set]
    static COMPARISONS: Set<fn(u8, u8) -> bool>;
    linkage::submit!(COMPARISONS, |a, b| a < b);
    linkage::submit!(COMPARISONS, |a: u8, b: u8| -> bool { a > b },);

    #[linkage::set]
    static OUTCOMES: Set<Result<u8, u16>>;
    linkage::submit!(OUTCOMES, Ok::<u8, u16>(1 << 2));

    assert_eq!(
        sorted(COMPARISONS.iter().map(|compare| compare(1, 2))),
        [false, true]
    );
    assert_eq!(OUTCOMES[..], [Ok(4)]);
}

#[test]
fn functions_are_entries_and_stay_callable() {
    #[linkage::set]
    static TRIMMERS: Set<fn(&str) -> &str>;

    #[linkage::entry(TRIMMERS)]
    fn start(text: &str) -> &str {
        text.trim_start()
    }

    #[linkage::entry(TRIMMERS)]
    #[expect(clippy::needless_lifetimes)]
    fn end<'text>(text: &'text str) -> &'text str {
        text.trim_end()
    }

    assert_eq!(
        sorted(TRIMMERS.iter().map(|trim| trim(" x "))),
        [" x", "x "]
    );
    assert_eq!(start(end(" x ")), "x");
}

#[test]
fn a_function_may_join_two_sets() {
    #[linkage::set]
    static ON_START: Set<extern "C" fn() -> u8>;
    #[linkage::set]
    static ON_RELOAD: Set<extern "C" fn() -> u8>;

    #[linkage::entry(ON_START)]
    #[linkage::entry(ON_RELOAD)]
    extern "C" fn read_settings() -> u8 {
        9
    }

    assert_eq!((ON_START.len(), ON_RELOAD.len()), (1, 1));
    assert_eq!((ON_START[0](), ON_RELOAD[0]()), (9, 9));
}

#[test]
fn entries_with_and_without_addresses_share_a_set() {
    #[linkage::set]
    static HANDLERS: Set<Option<fn() -> u8>>;
    #[linkage::entry(HANDLERS)]
    static ABSENT: Option<fn() -> u8> = None;
    #[linkage::entry(HANDLERS)]
    static PRESENT: Option<fn() -> u8> = Some(|| 1);

    let results = HANDLERS.iter().map(|handler| handler.map(|call| call()));
    assert_eq!(sorted(results), [None, Some(1)]);
}

#[test]
fn entries_of_odd_size_have_no_gaps_between_them() {
    #[linkage::set]
    static COLOURS: Set<[u8; 3]>;
    linkage::submit!(COLOURS, [1, 2, 3]);
    linkage::submit!(COLOURS, [4, 5, 6]);

    // Compilers like to give large arrays more alignment than their type asks for.
    #[linkage::set]
    static DIGESTS: Set<[u8; 33]>;
    linkage::submit!(DIGESTS, [1; 33]);
    linkage::submit!(DIGESTS, [2; 33]);

    assert_eq!(sorted(COLOURS.iter().copied()), [[1, 2, 3], [4, 5, 6]]);
    assert_eq!(sorted(DIGESTS.iter().copied()), [[1; 33], [2; 33]]);
}

#[test]
fn entries_keep_a_large_alignment() {
    #[repr(align(256))]
    struct Block(u8);

    #[linkage::set]
    static BLOCKS: Set<Block>;
    linkage::submit!(BLOCKS, Block(1));
    linkage::submit!(BLOCKS, Block(2));

    assert!(BLOCKS.as_ptr().is_aligned());
    assert_eq!(sorted(BLOCKS.iter().map(|block| block.0)), [1, 2]);
}

#[test]
fn an_entry_may_refer_to_its_own_set() {
    struct Service {
        peers: &'static Set<Service>,
    }

    #[linkage::set]
    static SERVICES: Set<Service>;
    linkage::submit!(SERVICES, Service { peers: &SERVICES });

    assert!(ptr::eq(&SERVICES[0].peers[0], &SERVICES[0]));
}

// On the portable back end a named entry is a wrapper, which a constant cannot dereference.
#[cfg(not(linkage_portable))]
#[test]
fn an_entry_may_refer_to_another() {
    struct Service {
        needs: Option<&'static Service>,
    }

    #[linkage::set]
    static SERVICES: Set<Service>;
    #[linkage::entry(SERVICES)]
    static DISK: Service = Service { needs: None };
    linkage::submit!(SERVICES, Service { needs: Some(&DISK) });

    let needed = SERVICES.iter().find_map(|service| service.needs).unwrap();
    assert!(ptr::eq(
        needed,
        &SERVICES[SERVICES.index_of(&DISK).unwrap()]
    ));
}

#[test]
fn threads_that_race_to_read_first_see_the_same_slice() {
    #[linkage::set]
    static RACED: Set<u16>;
    linkage::submit!(RACED, 1);
    linkage::submit!(RACED, 2);

    let readers = [(); 8].map(|()| thread::spawn(|| &RACED[..]));
    for reader in readers {
        let seen = reader.join().unwrap();
        assert!(ptr::eq(seen, &RACED[..]));
        assert_eq!(seen.len(), 2);
    }
}
