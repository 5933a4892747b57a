//! Copies of the library in one program share a table only if they agree about its records.
#![cfg(all(target_os = "linux", not(linkage_portable)))]

use linkage_testkit::{Build, Package};

const SOURCE: &str = r#"
    #[linkage::init(unsafe)] fn start() { print!("start ") }
    #[linkage::fini(unsafe)] fn stop() { println!("stop") }
    struct Word(&'static str);
    linkage::collect!(Word);
    linkage::submit!(Word("main"));
    fn main() { linkage::iter::<Word>().for_each(|word| print!("{} ", word.0)) }"#;

#[test]
fn the_sections_carry_the_release_series() {
    let program = Build::new(&Package::bin("series", SOURCE)).build();
    assert_eq!(program.run(), "start main stop\n");

    let (major, minor) = (
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
    );
    let sections = program.binary().sections();
    // Records of another size need another letter.
    for (kind, letter, size) in [("init", 'b', 144), ("fini", 'b', 144), ("type", 'b', 104)] {
        let tables = sections
            .iter()
            .filter(|it| it.name.starts_with(&format!("linkage_{kind}")));
        let filled = Vec::from_iter(tables.filter(|it| !it.bytes.is_empty()));
        assert_eq!(
            Vec::from_iter(filled.iter().map(|it| &it.name)),
            [&format!("linkage_{kind}_{major}_{minor}{letter}_data")]
        );
        if cfg!(target_pointer_width = "64") {
            assert_eq!(filled[0].bytes.len(), size, "{kind}");
        }
    }
}

/// A dependency may pin an earlier git revision, which has the same version and other records.
#[test]
fn the_records_of_an_earlier_revision_are_left_alone() {
    let records = ["init", "fini", "types"].map(|table| {
        format!(
            r#"const _: () = {{
                #[used] #[unsafe(link_section = "linkage_{table}_0_1_data")]
                static mut RECORD: [u64; 27] = [u64::MAX; 27];
            }};"#
        )
    });
    let program = Build::new(&Package::bin("revisions", &(records.concat() + SOURCE))).build();
    assert_eq!(program.run(), "start main stop\n");
}
