//! `weak` and `#[linkage::overrides]`.

mod crates;

use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{panic, ptr};

use linkage_testkit::{Build, Package, Profile};

#[test]
fn every_use_sees_an_override_from_the_binary_or_a_sibling_library() {
    let main = r#"fn main() { report(|text| print!("{text}")) }"#;
    for (order, profile) in crates::ORDERS
        .into_iter()
        .zip([Profile::Dev, Profile::Release])
    {
        let program = Build::new(&crates::program(order, "", main))
            .profile(profile)
            .build();
        assert_eq!(program.run(), crates::EXPECTED, "{profile:?}");
    }
}

#[test]
fn two_versions_of_a_library_have_separate_defaults() {
    let source = "#[linkage::linkage(weak)] pub fn answer() -> u32 { 0 }";
    let main = r#"
        #[linkage::overrides(new::answer)]
        fn answer() -> u32 { 42 }
        fn main() { println!("{} {}", old::answer(), new::answer()) }"#;
    let app = Package::bin("two_weak_versions", main)
        .dependency_as("old", &Package::lib("hooks", source).version("1.0.0"))
        .dependency_as("new", &Package::lib("hooks", source).version("2.0.0"));
    assert_eq!(Build::new(&app).build().run(), "0 42\n");
}

mod library {
    use std::sync::atomic::AtomicU32;

    #[linkage::linkage(weak)]
    pub fn pick<'text>(first: &'text str, _second: &'text str) -> &'text str {
        first
    }

    #[linkage::linkage(weak)]
    pub fn combine((left, right): (u8, u8), mut words: Vec<String>, scale: f64) -> [String; 2] {
        words.push(format!("{left} {right}"));
        [words.concat(), scale.to_string()]
    }

    #[linkage::linkage(weak)]
    pub unsafe extern "C" fn read(address: *const u32) -> u32 {
        address.addr() as u32
    }

    #[linkage::linkage(weak)]
    pub fn give_up(_code: u32) -> ! {
        std::process::abort()
    }

    #[linkage::linkage(weak)]
    pub fn countdown(steps: u32) -> u32 {
        if steps == 0 {
            0
        } else {
            1 + countdown(steps - 1)
        }
    }

    #[linkage::linkage(weak)]
    pub static CALLS: AtomicU32 = AtomicU32::new(0);

    #[linkage::linkage(weak)]
    pub static UNCLAIMED_CALLS: AtomicU32 = AtomicU32::new(7);

    pub mod left {
        #[linkage::linkage(weak)]
        pub fn side() -> &'static str {
            "left"
        }
    }

    pub mod right {
        #[linkage::linkage(weak)]
        pub fn side() -> &'static str {
            "right"
        }
    }
}

#[test]
fn an_override_may_borrow_from_its_arguments() {
    #[linkage::overrides(library::pick)]
    fn second<'text>(_first: &'text str, second: &'text str) -> &'text str {
        second
    }
    let owned = String::from("two");
    assert_eq!(library::pick("one", &owned), "two");
}

#[test]
fn an_inline_override_takes_and_returns_values_of_any_size() {
    #[linkage::overrides(library::combine)]
    #[inline]
    fn combine(pair: (u8, u8), words: Vec<String>, scale: f64) -> [String; 2] {
        [words.join("+"), format!("{pair:?} {scale}")]
    }
    let words = vec!["a".to_owned(), "b".to_owned()];
    assert_eq!(library::combine((1, 2), words, 0.5), ["a+b", "(1, 2) 0.5"]);
}

#[test]
fn an_unsafe_foreign_function_can_be_overridden() {
    #[linkage::overrides(library::read)]
    unsafe extern "C" fn read(address: *const u32) -> u32 {
        // SAFETY: the caller passes a reference.
        unsafe { *address }
    }
    // SAFETY: it is a reference.
    assert_eq!(unsafe { library::read(&9) }, 9);
}

#[test]
fn a_panic_unwinds_out_of_an_override() {
    #[linkage::overrides(library::give_up)]
    fn give_up(code: u32) -> ! {
        panic::panic_any(code)
    }
    let payload = panic::catch_unwind(|| library::give_up(3)).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&3_u32));
}

#[test]
fn a_default_may_call_itself() {
    assert_eq!(library::countdown(5), 5);
}

#[test]
fn a_weak_static_and_its_override_are_one_place() {
    #[linkage::overrides(library::CALLS)]
    static CALLS: AtomicU32 = AtomicU32::new(100);

    library::CALLS.fetch_add(1, Relaxed);
    CALLS.fetch_add(10, Relaxed);
    assert_eq!(
        [library::CALLS.load(Relaxed), CALLS.load(Relaxed)],
        [111, 111]
    );
    assert!(ptr::eq(black_box(&library::CALLS), black_box(&CALLS)));
}

#[test]
fn a_default_with_interior_mutability_is_writable() {
    library::UNCLAIMED_CALLS.fetch_add(1, Relaxed);
    assert_eq!(black_box(&library::UNCLAIMED_CALLS).load(Relaxed), 8);
}

#[test]
fn an_override_follows_a_renaming_import_and_leaves_a_namesake_alone() {
    use library::right::side as renamed;

    #[linkage::overrides(renamed)]
    fn side() -> &'static str {
        "override"
    }
    assert_eq!(
        [library::left::side(), library::right::side()],
        ["left", "override"]
    );
}
