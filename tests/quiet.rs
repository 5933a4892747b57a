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

#[cfg(target_os = "linux")]
mod private {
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
