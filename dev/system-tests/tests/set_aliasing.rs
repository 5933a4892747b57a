//! An optimised program sees a named entry and its set's element as one object.
//!
//! To the optimiser, a set's start is an object of its own that no entry overlaps, unless linkage hides where the
//! pointer came from. Windows shows that most plainly. On ELF, the branch that joins a split section obscures it too.

use linkage_testkit::targets::{Target, conformance};
use linkage_testkit::{Build, Profile, for_targets};

for_targets! { a_write_through_the_set_shows_in_the_named_entry:
    native = Native,
    powerpc_linux = PowerPcLinux,
    windows_gnu = WindowsGnu,
    windows_msvc = WindowsMsvc,
}

fn a_write_through_the_set_shows_in_the_named_entry(target: Target) {
    let package = conformance::on_shell("aliasing", include_str!("fixtures/aliasing.rs"));
    for profile in [Profile::Release, Profile::FatLto] {
        let program = target
            .configure(Build::new(&package))
            .profile(profile)
            .build();
        assert_eq!(
            target.run(&program),
            "read by name: 2\nread through the set: 4\nsame address: true\n",
            "{profile:?}"
        );
    }
}
