//! Releases that are not compatible must not share a table of init or fini functions, as its records may differ.
#![cfg(all(target_os = "linux", not(linkage_portable)))]

use linkage_testkit::{Build, Package};

#[test]
fn the_sections_carry_the_release_series() {
    let source = r#"
        #[linkage::init(unsafe)] fn start() { print!("start ") }
        #[linkage::fini(unsafe)] fn stop() { println!("stop") }
        fn main() {}"#;
    let program = Build::new(&Package::bin("series", source)).build();
    assert_eq!(program.run(), "start stop\n");

    let (major, minor) = (
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
    );
    let sections = program.binary().sections();
    for kind in ["init", "fini"] {
        let tables = sections
            .iter()
            .filter(|it| it.name.starts_with(&format!("linkage_{kind}")));
        let filled = tables.filter(|it| !it.bytes.is_empty());
        assert_eq!(
            Vec::from_iter(filled.map(|it| &it.name)),
            [&format!("linkage_{kind}_{major}_{minor}_data")]
        );
    }
}
