//! `--check` guards the plugin example's ABI, as docs/stubs.md shows.

use std::fs;

use linkage_testkit::{Artifact, Build, Finished, Package, Profile, Run, repository};

use crate::support::linkage_stub;

fn check(plugin: &Artifact) -> Finished {
    linkage_stub()
        .current_dir(repository().join("examples/plugins"))
        .args([
            "--check",
            "greeter/greeter.ifs",
            "--strip-undefined",
            "--strip-needed",
        ])
        .arg(plugin.path())
        .finish()
}

#[test]
fn the_plugin_matches_its_checked_in_interface() {
    for profile in [Profile::Dev, Profile::Release] {
        let finished = check(
            &Build::of_folder("examples/plugins/greeter")
                .profile(profile)
                .build(),
        );
        assert!(finished.status.success(), "{profile:?}: {finished}");
    }
}

#[test]
fn renaming_its_export_fails_the_gate() {
    let example = repository().join("examples/plugins");
    let read = |path| fs::read_to_string(example.join(path)).unwrap();
    let source = read("greeter/src/lib.rs").replace("greeter_command_count", "greeter_commands");
    let api = Package::lib("api", &read("api/src/lib.rs"));
    // A library's file has no hash in its name, so a second `greeter` would overwrite the example's.
    let plugin = Package::cdylib("renamed_greeter", &source).dependency(&api);

    let finished = check(&Build::new(&plugin).build());
    assert_eq!(finished.status.code(), Some(1), "{finished}");
    let documented = fs::read_to_string(repository().join("docs/stubs.md")).unwrap();
    assert!(
        finished.stdout.contains("removed  greeter_command_count"),
        "{finished}"
    );
    assert!(documented.contains(&finished.stdout), "{finished}");
}
