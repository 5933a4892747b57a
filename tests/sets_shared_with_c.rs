//! Sets over a named section that C code fills too.

use linkage_testkit::{Build, CBuild, Package, Profile};

#[test]
fn entries_from_c_and_from_rust_form_one_set() {
    let c_entries = CBuild::new(include_str!("fixtures/shell.c")).object();
    let shell = Package::bin("shell", include_str!("fixtures/shell.rs"));

    for profile in [Profile::Dev, Profile::Release] {
        assert_eq!(
            Build::new(&shell)
                .profile(profile)
                .link(&c_entries)
                .build()
                .run(),
            "double(5) = 10, negate(5) = -5, square(5) = 25\n\
             [9600, 115200] []\n\
             double(5) = 10\n",
            "{profile:?}"
        );
    }
}
