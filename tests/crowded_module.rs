//! Past a few hundred entries in one crate, `#[linkage::entry]` takes a detour that keeps rustc fast.

use linkage_testkit::{Build, Package};

#[test]
fn entries_on_the_detour_behave_as_all_others() {
    let mut source = String::from(
        "#![deny(warnings, unused)]
        #![forbid(unsafe_code)]
        #[linkage::set] static PLAIN: linkage::Set<u32>;
        #[linkage::set] static ORDERED: linkage::OrderedSet<u32>;\n",
    );
    for number in 0..1100 {
        let set = if number % 10 == 0 { "ORDERED" } else { "PLAIN" };
        source += &format!("#[linkage::entry({set})] static ENTRY_{number}: u32 = {number};\n");
    }
    source += r#"
        fn main() {
            #[linkage::set] static LOCAL: linkage::Set<u32>;
            #[linkage::entry(LOCAL)] static IN_FUNCTION: u32 = 7;

            assert!(ORDERED.iter().copied().eq((0..1100).step_by(10)), "{ORDERED:?}");
            assert_eq!(PLAIN[PLAIN.index_of(&ENTRY_1099).unwrap()], 1099);
            println!("{} {:?} {LOCAL:?}", PLAIN.len(), ORDERED.index_of(&ENTRY_1090));
        }"#;

    assert_eq!(
        Build::new(&Package::bin("crowded", &source)).build().run(),
        "990 Some(109) [7]\n"
    );
}
