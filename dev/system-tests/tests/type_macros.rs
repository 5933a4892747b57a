//! Our macros copy a user's types, and a procedural macro in one may expand differently in each copy.

use linkage_testkit::targets::Target;
use linkage_testkit::{Build, Package};

/// More than any of our macros makes.
const COPIES: u32 = 9;

/// `pick!(M N usual odd)` is `odd` on its M-th and N-th calls, and `usual` on the others.
fn pick() -> Package {
    let source = r#"
        extern crate proc_macro;
        use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

        #[proc_macro]
        pub fn pick(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
            static CALLS: AtomicU32 = AtomicU32::new(0);
            let call = CALLS.fetch_add(1, Relaxed);
            assert!(call < COPIES, "some copies go untested");
            let input: Vec<_> = input.into_iter().collect();
            let is_odd = input[..2].iter().any(|odd| odd.to_string() == call.to_string());
            input[2 + usize::from(is_odd)].clone().into()
        }"#;
    Package::proc_macro("pick", &source.replace("COPIES", &COPIES.to_string())).without_linkage()
}

/// Builds `items` with `odd` for two of the copies of `PICKED`, and `usual` for the others and for `USUAL`.
/// The build must refuse that, or else the program must still find every bit of `read` set.
fn is_refused_or_right(items: &str, read: &str, [usual, odd]: [&str; 2], [one, other]: [u32; 2]) {
    let items = items
        .replace(
            "PICKED",
            &format!("pick::pick!({one} {other} {usual} {odd})"),
        )
        .replace("USUAL", usual);
    let source = format!("{items} fn main() {{ print!(\"{{}}\", {read} == !0) }}");
    match Build::new(&Package::bin("copies", &source).dependency(&pick())).try_build() {
        Ok(program) => assert_eq!(program.run(), "true", "{source}"),
        Err(error) => assert!(one < COPIES && error.contains("u128"), "{error}"),
    }
}

/// Makes each copy wider than the others, and then narrower.
fn no_copy_can_differ(items: &str, read: &str) {
    for types in [["u8", "u128"], ["u128", "u8"]] {
        for copy in 0..=COPIES {
            is_refused_or_right(items, read, types, [copy, copy]);
        }
    }
}

#[test]
fn an_entry_has_its_sets_type() {
    let items = "
        #[linkage::set] static SET: linkage::Set<USUAL>;
        #[linkage::entry(SET)] static ONE: PICKED = !0;";
    no_copy_can_differ(items, "*SET.first().unwrap()");
}

#[test]
fn an_entry_and_its_check_cannot_have_two_types() {
    for copy in 0..2 {
        let source = format!(
            "#[linkage::set] static BYTES: linkage::Set<u8>;
            #[linkage::entry(BYTES)] static ONE: pick::pick!({copy} {copy} u8 u64) = 1;
            fn main() {{}}"
        );
        let error = Build::new(&Package::bin("copies", &source).dependency(&pick())).build_error();
        assert!(error.contains("u64`"), "{copy}: {error}");
    }
}

#[test]
fn an_aligned_static_is_stored_as_it_is_declared() {
    let items = "#[linkage::linkage(align = 64)] static ALIGNED: PICKED = !0;";
    no_copy_can_differ(items, "ALIGNED");
}

#[test]
fn an_aligned_function_is_defined_as_it_is_declared() {
    let items =
        r#"#[linkage::linkage(align = 64, section = ".text.hot")] fn aligned() -> PICKED { !0 }"#;
    no_copy_can_differ(items, "aligned()");
}

#[test]
fn a_weak_static_is_stored_as_it_is_declared() {
    let items = "#[linkage::linkage(weak)] static WEAK: PICKED = !0;";
    no_copy_can_differ(items, "WEAK");
}

#[test]
fn a_weak_static_asks_its_override_for_the_declared_type() {
    let items = "
        #[linkage::linkage(weak)] static WEAK: PICKED = 0;
        #[linkage::overrides(WEAK)] static STRONG: USUAL = !0;";
    no_copy_can_differ(items, "WEAK");
}

#[test]
fn an_override_is_stored_as_it_is_declared() {
    let items = "
        #[linkage::linkage(weak)] static WEAK: USUAL = 0;
        #[linkage::overrides(WEAK)] static STRONG: PICKED = !0;";
    no_copy_can_differ(items, "WEAK");
}

#[test]
fn a_weak_function_is_called_as_its_override_is_defined() {
    let items = "
        #[linkage::linkage(weak)] fn weak() -> PICKED { 0 }
        #[linkage::overrides(weak)] fn strong() -> USUAL { !0 }";
    // The name that callers see and the symbol behind it have a copy each.
    for one in 0..=COPIES {
        for other in one..=COPIES {
            is_refused_or_right(items, "weak()", ["u8", "u128"], [one, other]);
        }
    }
}

#[test]
fn a_declaration_cannot_promise_less_about_a_lifetime() {
    const TYPES: &str = "type Any = fn(&u8); type Kept = fn(&'static u8);";
    for item in [
        "#[linkage::linkage(align = 64)] static ITEM: PICKED = |_| ();",
        "#[linkage::linkage(weak)] static ITEM: PICKED = |_| ();",
        r#"#[linkage::linkage(align = 64, section = ".text.hot")] fn item() -> PICKED { |_| () }"#,
    ] {
        // The declaration comes first.
        let item = item.replace("PICKED", "pick::pick!(0 0 Kept Any)");
        let package = Package::bin("copies", &format!("{TYPES} {item} fn main() {{}}"));
        let error = Build::new(&package.dependency(&pick())).build_error();
        assert!(error.contains("more general"), "{item}: {error}");
    }
}

#[test]
fn a_section_is_checked_against_the_statics_own_type() {
    const TYPES: &str = "
        use std::{mem::MaybeUninit, sync::atomic::AtomicU8};
        type Unset = MaybeUninit<u8>;";
    for (section, allowed, refused) in [(".rodata.x", "u8", "AtomicU8"), (".noinit", "Unset", "u8")]
    {
        // The static comes first.
        let source = format!(
            "{TYPES} #[linkage::linkage(section = {section:?})]
            static ITEM: pick::pick!(0 0 {allowed} {refused}) = unsafe {{ std::mem::zeroed() }};
            fn main() {{}}"
        );
        let error = Build::new(&Package::bin("copies", &source).dependency(&pick())).build_error();
        assert!(error.contains("mismatched types"), "{section}: {error}");
    }
}

#[test]
fn without_weak_symbols_a_weak_static_must_still_be_sync() {
    for copy in 0..COPIES {
        let source = format!(
            "type Unshared = std::cell::Cell<u8>;
            #[linkage::linkage(weak)]
            static ITEM: pick::pick!({copy} {copy} Unshared u8) = unsafe {{ std::mem::zeroed() }};
            fn main() {{}}"
        );
        let package = Package::bin("copies", &source).dependency(&pick());
        let error = Target::PowerPcLinux
            .configure(Build::new(&package))
            .build_error();
        assert!(error.contains("Cell<u8>"), "{error}");
    }
}
