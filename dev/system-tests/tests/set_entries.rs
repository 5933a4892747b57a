//! The compiler and the optimiser cannot make a set disagree with its entries.

use linkage_testkit::{Build, Package, Profile};

#[test]
fn the_optimiser_knows_that_an_element_may_be_a_named_entry() {
    let source = r#"
        use std::cell::Cell;
        use std::ptr;

        struct Counter(Cell<u32>);
        // SAFETY: The program has one thread.
        unsafe impl Sync for Counter {}

        #[linkage::set]
        static COUNTERS: linkage::Set<Counter>;
        #[linkage::entry(COUNTERS)]
        static COUNTER: Counter = Counter(Cell::new(0));

        fn main() {
            let element = &COUNTERS[0];
            COUNTER.0.set(1);
            element.0.set(2);
            let through_the_name = COUNTER.0.get();
            COUNTER.0.set(3);
            println!("{through_the_name} {} {}", element.0.get(), ptr::eq(&COUNTERS[0], &COUNTER));
        }
    "#;
    for profile in [Profile::Release, Profile::FatLto] {
        assert_eq!(
            Build::new(&Package::bin("app", source))
                .profile(profile)
                .build()
                .run(),
            "2 3 true\n"
        );
    }
}

/// An unsound entry, and the nearest sound one, which shows that nothing else is wrong with the program.
struct Unsound {
    element: &'static str,
    refused: &'static str,
    accepted: &'static str,
}

const UNSOUND: [Unsound; 6] = [
    Unsound {
        element: "u64",
        refused: "static E: u8 = 1;",
        accepted: "static E: u64 = 1;",
    },
    Unsound {
        element: "u8",
        refused: "static mut E: u8 = 1;",
        accepted: "static E: u8 = 1;",
    },
    Unsound {
        element: "&'static [u8]",
        refused: "static E: &[u8; 3] = &[1, 2, 3];",
        accepted: "static E: &[u8] = &[1, 2, 3];",
    },
    Unsound {
        element: "fn(&str)",
        refused: "fn e(_: &'static str) {}",
        accepted: "fn e(_: &str) {}",
    },
    Unsound {
        element: "fn(&str)",
        refused: "static E: fn(&'static str) = |_| ();",
        accepted: "static E: fn(&str) = |_| ();",
    },
    Unsound {
        element: "u8",
        refused: "#[linkage::linkage(align = 64)] static E: u8 = 1;",
        accepted: "static E: u8 = 1;",
    },
];

fn program(element: &str, entry: &str) -> Build {
    let source = format!(
        "#[linkage::set] static SET: linkage::Set<{element}>;
         #[linkage::entry(SET)] {entry}
         fn main() {{ print!(\"{{}}\", SET.len()) }}"
    );
    Build::new(&Package::bin("app", &source))
}

#[test]
fn an_entry_that_could_be_misread_does_not_compile() {
    for Unsound {
        element,
        refused,
        accepted,
    } in UNSOUND
    {
        assert_eq!(program(element, accepted).build().run(), "1");
        let error = program(element, refused).build_error();
        assert!(error.contains(refused), "{refused}\n{error}");
    }
}

#[test]
fn a_sets_visibility_decides_who_may_add_to_it() {
    let app = |visibility: &str| {
        let source = format!(
            "mod registry {{
                 #[linkage::set] {visibility} static SET: linkage::Set<u8>;
                 pub fn len() -> usize {{ SET.len() }}
             }}
             linkage::submit!(registry::SET, 1);
             fn main() {{ print!(\"{{}}\", registry::len()) }}"
        );
        Build::new(&Package::bin("app", &source))
    };

    assert_eq!(app("pub(crate)").build().run(), "1");
    let error = app("").build_error();
    assert!(error.contains("`SET` is private"), "{error}");
}

#[test]
fn zero_sized_and_unshareable_elements_do_not_compile() {
    let error = program("()", "static E: () = ();").build_error();
    assert!(error.contains("entries of no size"), "{error}");

    let error = program(
        "std::cell::Cell<u8>",
        "static E: std::cell::Cell<u8> = std::cell::Cell::new(0);",
    )
    .build_error();
    assert!(
        error.contains("cannot be shared between threads"),
        "{error}"
    );
}
