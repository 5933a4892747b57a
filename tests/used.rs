//! `used` keeps items that the optimiser and the linker would otherwise remove.

use linkage_testkit::{Build, Package, Profile};

const LIBRARY: &str = include_str!("fixtures/used_library.rs");

const MARKERS: [&str; 7] = [
    "<kept static>",
    "<kept static mut>",
    "<kept function>",
    "<kept nested function>",
    "<kept method>",
    "<kept associated function>",
    "<kept trait method>",
];

fn surviving_markers(library: &str, profile: Profile) -> Vec<&'static str> {
    let app = Package::bin("app", "use library as _; fn main() {}")
        .dependency(&Package::lib("library", library));
    let binary = Build::new(&app).profile(profile).build().binary();
    MARKERS
        .into_iter()
        .filter(|marker| binary.contains(marker.as_bytes()))
        .collect()
}

#[test]
fn used_items_of_every_kind_survive() {
    for profile in [Profile::Dev, Profile::Release, Profile::FatLto] {
        assert_eq!(surviving_markers(LIBRARY, profile), MARKERS, "{profile:?}");
    }
}

#[test]
fn the_same_items_without_used_are_removed() {
    let library = LIBRARY
        .replace("#[linkage::linkage(used)]", "")
        .replace("#[linkage::linkage]", "");
    assert_eq!(surviving_markers(&library, Profile::Release), [""; 0]);
}
