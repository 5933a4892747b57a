//! `align`, `name` and `visibility`, alone and together with `section` and `used`.

mod matrix;

use std::hint::black_box;
use std::ptr;

use linkage_testkit::{Build, Profile};

#[test]
fn every_combination_has_its_name_alignment_and_section() {
    for profile in [Profile::Dev, Profile::Release] {
        let program = Build::new(&matrix::program()).profile(profile).build();
        matrix::assert_items_are_as_requested(&program, &format!("{profile:?}"));
    }
}

#[test]
fn a_shared_library_exports_each_name_that_is_not_hidden_and_keeps_what_is_used() {
    for profile in [Profile::Dev, Profile::Release] {
        let library = Build::new(&matrix::shared_library())
            .profile(profile)
            .build();
        matrix::assert_exports_and_keeps(&library.binary(), &format!("{profile:?}"));
    }
}

#[test]
fn an_aligned_static_keeps_its_type_and_has_a_constant_address() {
    #[linkage::linkage(align = 4096)]
    static PAGE: [u8; 3] = [1, 2, 3];
    static BORROWED: &[u8; 3] = &PAGE;

    assert_eq!((size_of_val(&PAGE), align_of_val(&PAGE)), (3, 1));
    assert_eq!(*BORROWED, [1, 2, 3]);
    assert_eq!(black_box(BORROWED).as_ptr().addr() % 4096, 0);
}

#[test]
fn a_small_align_does_not_lower_the_alignment_of_the_type() {
    #[repr(align(512))]
    struct Block(u8);
    #[linkage::linkage(align = 2)]
    static FIRST: Block = Block(1);
    #[linkage::linkage(align = 2)]
    static SECOND: Block = Block(2);

    let blocks = black_box([&FIRST, &SECOND]);
    assert_eq!(blocks.map(|block| block.0), [1, 2]);
    assert_eq!(
        blocks.map(|block| ptr::from_ref(block).addr() % 512),
        [0, 0]
    );
}

#[test]
fn a_static_and_its_symbol_are_one_place() {
    #[linkage::linkage(unsafe, name = "symbols_test_hidden", visibility = "hidden")]
    static mut HIDDEN: u32 = 1;
    #[linkage::linkage(unsafe, name = "symbols_test.aligned$", align = 64)]
    static mut ALIGNED: u32 = 2;
    unsafe extern "C" {
        #[link_name = "symbols_test_hidden"]
        static mut HIDDEN_BY_NAME: u32;
        #[link_name = "symbols_test.aligned$"]
        static mut ALIGNED_BY_NAME: u32;
    }

    let by_path = black_box([&raw mut HIDDEN, &raw mut ALIGNED]);
    assert_eq!(
        by_path,
        black_box([&raw mut HIDDEN_BY_NAME, &raw mut ALIGNED_BY_NAME])
    );
    // SAFETY: only this test uses them.
    unsafe {
        HIDDEN_BY_NAME += 10;
        ALIGNED_BY_NAME += 10;
        assert_eq!([HIDDEN, ALIGNED], [11, 12]);
    }
}

#[test]
fn an_aligned_function_in_a_section_takes_arguments_and_unwinds() {
    #[cfg_attr(
        target_vendor = "apple",
        linkage::linkage(section = "__TEXT,__hot", align = 128)
    )]
    #[cfg_attr(
        not(target_vendor = "apple"),
        linkage::linkage(section = ".hot", align = 128)
    )]
    fn describe(words: [&str; 9], scale: f64) -> String {
        assert!(scale > 0.0);
        format!("{} {scale}", words.concat())
    }

    let words = ["a", "b", "c", "d", "e", "f", "g", "h", "i"];
    assert_eq!(describe(words, 1.5), "abcdefghi 1.5");
    assert!(std::panic::catch_unwind(|| describe(words, 0.0)).is_err());
    assert_eq!(black_box(describe as *const ()).addr() % 128, 0);
}
