//! An item stays sound whatever stands around it.

use linkage_testkit::targets::Target;
use linkage_testkit::{Build, Package, Profile};

#[test]
fn on_windows_items_of_every_kind_can_share_a_section() {
    let source = r#"
        #![forbid(unsafe_code)]
        use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

        #[linkage::linkage(section = "shared", used)] static CONSTANT: u32 = 1;
        #[linkage::linkage(section = "shared", used)] static COUNTER: AtomicU32 = AtomicU32::new(2);
        #[linkage::linkage(section = "shared", used)] #[inline(never)] fn bump() { COUNTER.fetch_add(CONSTANT, Relaxed); }

        #[linkage::linkage(weak, section = "shared")] static WEAK: u32 = 1;
        #[linkage::overrides(WEAK)] static STRONG: u32 = 2;

        fn main() {
            bump();
            println!("{COUNTER:?} {WEAK}");
        }"#;
    for profile in [Profile::Dev, Profile::Release] {
        let program = Target::WindowsGnu
            .configure(Build::new(&Package::bin("shared", source)))
            .profile(profile)
            .build();
        assert_eq!(Target::WindowsGnu.run(&program), "3 2\n", "{profile:?}");
        assert!(program.binary().section("shared").is_some());
    }
}

#[test]
fn an_optimised_build_knows_that_an_override_is_the_weak_static() {
    let source = r#"
        #[linkage::linkage(weak)] static WEAK: u32 = 1;
        #[linkage::overrides(WEAK)] static STRONG: u32 = 2;
        fn main() { print!("{}", std::ptr::eq(&WEAK, &STRONG)) }"#;
    let program = Build::new(&Package::bin("same", source))
        .profile(Profile::Release)
        .build();
    assert_eq!(program.run(), "true");
}

#[test]
fn a_later_attribute_cannot_change_an_entrys_type() {
    let widen = r#"
        extern crate proc_macro;
        #[proc_macro_attribute]
        pub fn widen(_: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream {
            use proc_macro::{Ident, TokenTree};
            fn walk(tokens: proc_macro::TokenStream) -> proc_macro::TokenStream {
                let mut before_value = true;
                tokens.into_iter().map(|token| match token {
                    TokenTree::Punct(ref punct) if punct.as_char() == '=' => { before_value = false; token }
                    TokenTree::Ident(word) if before_value && word.to_string() == "u8" => Ident::new("u64", word.span()).into(),
                    TokenTree::Group(group) if before_value => proc_macro::Group::new(group.delimiter(), walk(group.stream())).into(),
                    other => other,
                }).collect()
            }
            walk(item)
        }"#;
    let source = r#"
        #[linkage::set] static BYTES: linkage::Set<u8>;
        #[linkage::entry(BYTES)] #[widen::widen] static ONE: u8 = 1;
        fn main() {}"#;
    let program = Package::bin("widened", source)
        .dependency(&Package::proc_macro("widen", widen).without_linkage());
    let error = Build::new(&program).build_error();
    assert!(
        error.contains("expected `*const u8`, found `*const u64`"),
        "{error}"
    );
}
