//! Valid programs that a macro could misread, each of which checks its own result.

use linkage_testkit::{Build, Package};

#[track_caller]
fn run(edition: u16, source: &str) {
    let rebuild = r#"
        extern crate proc_macro;
        use proc_macro::TokenStream;

        /// Rebuilds its function without the attributes.
        #[proc_macro_attribute]
        pub fn handler(_: TokenStream, item: TokenStream) -> TokenStream {
            item.into_iter().skip_while(|token| token.to_string() != "fn").collect()
        }"#;
    let other = Package::proc_macro("other", rebuild).without_linkage();
    let program = Package::bin("odd", source)
        .edition(edition)
        .dependency(&other);
    assert_eq!(Build::new(&program).build().run(), "");
}

#[test]
fn another_crates_attribute_may_drop_the_attributes_of_its_item() {
    run(
        2024,
        r#"
        use other::handler;
        static STARTS: std::sync::Mutex<u8> = std::sync::Mutex::new(0);
        #[linkage::set] static ROUTES: linkage::Set<fn()>;
        #[linkage::entry(ROUTES)] #[other::handler(get)] fn by_path() {}
        #[linkage::entry(ROUTES)] #[handler(get)] fn imported() {}
        #[linkage::init(unsafe)] #[other::handler(get)] fn start() { *STARTS.lock().unwrap() += 1 }
        fn main() { assert_eq!((ROUTES.len(), *STARTS.lock().unwrap()), (2, 1)) }"#,
    );
}

#[test]
fn entries_that_one_macro_call_writes_keep_their_order() {
    run(
        2024,
        r#"
        #[linkage::set] static STAGES: linkage::OrderedSet<u8>;
        macro_rules! around {
            ($($first:tt)*) => { linkage::submit!(STAGES, 1); linkage::submit!($($first)*); linkage::submit!(STAGES, 3); };
        }
        around!(STAGES, 2);
        macro_rules! pairs {
            ($($number:literal)*) => {$( linkage::submit!(STAGES, $number); linkage::submit!(STAGES, $number + 1); )*};
        }
        pairs!(4 6);
        fn main() { assert!(STAGES.iter().eq(&[1, 2, 3, 4, 5, 6, 7]), "{STAGES:?}") }"#,
    );
}

#[test]
fn syntax_beyond_syns_default_features_is_taken() {
    run(
        2024,
        r#"
        #[linkage::linkage(used)]
        fn indexes<'a>(all: &'a [u8]) -> impl Iterator<Item = usize> + use<> { 0..all.len() }
        fn main() { assert_eq!(indexes(&[7, 7]).sum::<usize>(), 1) }"#,
    );
    run(
        2018,
        r#"
        #![allow(bare_trait_objects, dead_code)]
        #[linkage::linkage(weak)] fn call(with: &Fn(u8) -> u8, _: Option<Box<FnMut()>>) -> u8 { with(1) }
        #[linkage::set] static STEPS: linkage::Set<&(Fn(u8) -> u8 + Sync)>;
        linkage::submit!(STEPS, &|number| number + 1);
        #[derive(linkage::Describe)] struct Boxed { #[describe(skip)] run: Box<Fn()> }
        fn main() { assert_eq!(call(STEPS[0], None), 2) }"#,
    );
}

#[test]
fn fragments_stay_items_constants_and_distinct_names() {
    run(
        2024,
        r#"
        const fn same<const N: i32>() -> i32 { N }
        #[linkage::set] static NUMBERS: linkage::OrderedSet<i32>;
        macro_rules! define {
            ($negative:literal, $sum:expr, $item:item, $name:ident) => {
                linkage::submit!(NUMBERS, same::<$negative>());
                linkage::submit!(NUMBERS, same::<$sum>());
                #[linkage::linkage(align = 64)]
                fn read(number: &u8) -> u8 { #![allow(unused)] $item *number }
                #[linkage::linkage(weak)]
                fn subtract($name: u8, number: u8) -> u8 { $name - number }
            };
        }
        define!(-1, 1 + 2, fn unused() {}, number);

        mod names { #[linkage::linkage(weak)] pub static É: u8 = 1; }
        #[linkage::overrides(names::É)] static NEW: u8 = 2;
        fn main() {
            assert!(NUMBERS.iter().eq(&[-1, 3]));
            assert_eq!([read(&7), subtract(5, 2), names::É], [7, 3, 2]);
        }"#,
    );
}

#[test]
fn the_users_lint_attributes_reach_every_copy() {
    run(
        2024,
        r#"
        //! A program.
        #![deny(warnings, missing_docs)]
        #![forbid(improper_ctypes)]
        #[deprecated] type Old = u8;
        #[allow(deprecated)] #[linkage::linkage(weak)] fn function(old: Old) -> Old { old }
        #[allow(deprecated)] #[linkage::linkage(weak)] static WEAK: Old = 1;
        #[allow(deprecated)] #[linkage::linkage(section = ".rodata.old")] static PLACED: Old = 2;
        #[allow(deprecated)] #[linkage::linkage(align = 64)] static ALIGNED: Old = 3;
        #[allow(deprecated)] #[linkage::linkage(section = "code", align = 64)] fn jumped() -> Old { 4 }
        #[linkage::linkage(weak)] pub extern "C" fn documented() { #![doc = "From within."] }
        #[linkage::set] static ONLY_FOR_TOOLS: linkage::Set<u8>;
        fn main() { assert_eq!(function(WEAK) + PLACED + ALIGNED + jumped(), 10) }"#,
    );
}

#[test]
fn what_would_be_wrong_does_not_compile() {
    for (items, message) in [
        (
            "#[linkage::init(unsafe)] fn log() {}
            mod other { #[linkage::init(unsafe)] pub fn log() {} }
            mod user { use {super::*, crate::other::log}; #[linkage::init(unsafe, after = log)] fn go() {} }",
            "write_the_full_path_of_this_function",
        ),
        (
            r#"#[linkage::linkage(section = "code", align = 64)] fn leak(_: &u8) { __linkage_jump() }"#,
            "cannot find function `__linkage_jump`",
        ),
        (
            r#"#[linkage::linkage(weak)] unsafe fn sum() {}
            #[linkage::overrides(sum)] #[target_feature(enable = "avx2")] fn wide() {}"#,
            "know nothing of this feature",
        ),
        (
            "#[linkage::set] static ALL: linkage::OrderedSet<u8>; linkage::submit!(ALL, 1 << 2, ordr = 3);",
            "unknown parameter `ordr`",
        ),
    ] {
        let error = Build::new(&Package::bin("odd", &format!("{items} fn main() {{}}"))).build_error();
        assert!(error.contains(message), "{items}: {error}");
    }
}
