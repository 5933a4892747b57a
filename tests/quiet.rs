//! What the macros generate raises no lint, and respects the lint attributes on the user's item.

#![deny(warnings)]

#[deprecated]
struct Old(#[expect(dead_code)] u8);

#[allow(deprecated)]
#[linkage::set]
static OLD: linkage::OrderedSet<Old>;

#[allow(deprecated)]
#[linkage::entry(OLD)]
static OF_AN_OLD_TYPE: Old = Old(1);

#[linkage::set]
static NUMBERS: linkage::OrderedSet<u8>;

#[deprecated]
#[linkage::entry(NUMBERS)]
static UNORDERED: u8 = 1;

#[deprecated]
#[linkage::entry(NUMBERS, order = 1)]
static ORDERED: u8 = 2;

#[derive(linkage::Describe)]
struct WithAnOldField {
    #[deprecated]
    _field: u8,
}

#[expect(non_upper_case_globals)]
#[linkage::linkage(align = 64)]
static lower_case: u8 = 3;

#[expect(non_snake_case)]
#[linkage::linkage(weak)]
fn UpperCase() -> u8 {
    4
}

#[deprecated]
#[linkage::linkage(align = 64)]
static OLD_ALIGNED: u8 = 5;

#[deprecated]
#[linkage::linkage(weak)]
static OLD_WEAK: u8 = 6;

#[deprecated]
#[linkage::linkage(weak)]
fn old_weak() -> u8 {
    7
}

#[cfg(target_os = "linux")]
mod private {
    #[expect(dead_code)]
    #[linkage::linkage(section = ".rodata.quiet")]
    static FORGOTTEN: u8 = 1;

    #[deprecated]
    #[linkage::linkage(section = ".rodata.quiet", used)]
    static OLD_CONSTANT: u8 = 2;

    #[deprecated]
    #[linkage::linkage(align = 64, section = ".text.quiet")]
    fn old_aligned<'a>(_: &'a u8, _: &u8, _: fn(&u8)) -> &'a u8 {
        &8
    }

    #[test]
    #[expect(deprecated)]
    fn an_aligned_function_may_have_lifetimes() {
        assert_eq!(old_aligned(&0, &0, |_| ()), &8);
    }

    linkage::vector_table! {
        #[section = "quiet_vectors"]
        unsafe mod vectors { QUIET }
    }

    #[linkage::handler(vectors::QUIET)]
    fn handle(#[local(0)] count: &mut u8) {
        *count += 1;
    }
}

#[test]
fn items_with_lint_attributes_work() {
    assert_eq!(OLD.len(), 1);
    assert!(NUMBERS.iter().eq(&[1, 2]));
    assert_eq!(
        (lower_case, UpperCase(), size_of::<WithAnOldField>()),
        (3, 4, 1)
    );
}

#[test]
#[expect(deprecated)]
fn only_a_use_of_a_deprecated_item_is_reported() {
    assert_eq!((OLD_ALIGNED, OLD_WEAK, old_weak()), (5, 6, 7));
}
