//! The conformance program on this machine, however it is built and linked. `targets` runs it everywhere else.
//!
//! Two more crates ride along in the same program, with the few things that not every target can do.

use std::fmt::Debug;
use std::fs;

use linkage_testkit::targets::{Report, conformance};
use linkage_testkit::{
    Artifact, Build, Linker, LinkerRelease, Package, Profile, Run, Toolchain, repository,
};

fn app() -> Build {
    let declares = Package::lib(
        "declares",
        include_str!("fixtures/several_crates/declares.rs"),
    );
    let reports = Package::lib(
        "reports",
        include_str!("fixtures/several_crates/reports.rs"),
    );

    let folder = repository().join("dev/conformance");
    let read = |name: &str| fs::read_to_string(folder.join("app").join(name)).unwrap();
    let mut app = Package::bin("app", &(read("src/main.rs") + "use reports as _;"));
    for file in fs::read_dir(folder.join("app/src")).unwrap() {
        let name = format!("src/{}", file.unwrap().file_name().display());
        if name != "src/main.rs" {
            app = app.file(&name, &read(&name));
        }
    }
    for name in ["framework", "network", "shell", "storage"] {
        app = app.manifest(&format!(
            "{name} = {{ path = '{}' }}",
            folder.join(name).display()
        ));
    }
    Build::new(&app.dependency(&reports.dependency(&declares)))
}

#[track_caller]
fn assert_correct(program: &Artifact, context: impl Debug) {
    let finished = program.command().finish();
    assert!(finished.status.success(), "{context:?}: {finished}");
    Report::parse(&finished.stdout).assert_equals(&conformance::expected(), &context);
    assert_eq!(
        finished.stderr, "11 of 111, None and Some(8)\n22 of 122, None and Some(8)\n",
        "{context:?}"
    );

    let binary = program.binary();
    for text in conformance::USED_ITEMS {
        assert!(
            binary.contains(text.as_bytes()),
            "{context:?} dropped the {text}"
        );
    }
}

mod with_every_linker {
    use super::*;

    #[track_caller]
    fn assert_correct_and_silent(build: Build) {
        for link in build.link_with_every_linker() {
            let linker = link.linker;
            assert_correct(&link.silent_success(), linker);
        }
    }

    #[test]
    fn dev() {
        assert_correct_and_silent(app());
    }

    #[test]
    fn release() {
        assert_correct_and_silent(app().profile(Profile::Release));
    }

    #[test]
    fn thin_lto() {
        assert_correct_and_silent(app().profile(Profile::ThinLto));
    }

    #[test]
    fn fat_lto() {
        assert_correct_and_silent(app().profile(Profile::FatLto));
    }

    #[test]
    fn non_pie() {
        assert_correct_and_silent(app().non_pie());
    }

    #[test]
    fn statically_linked() {
        for link in app().static_linked().link_with_every_linker() {
            // gold cannot make a static PIE, so rustc would try again with other options.
            if link.linker == LinkerRelease::Debian(Linker::Gold) {
                assert_correct(
                    &app().static_linked().linker(Linker::Gold).build(),
                    link.linker,
                );
                continue;
            }
            // GNU ld warns about the standard library's calls to glibc.
            let is_about_std = |line: &str| {
                line.contains("/libstd-") || line.contains("in statically linked applications")
            };
            assert!(link.messages.lines().all(is_about_std), "{link:?}");
            assert_correct(
                &link.program.expect("a failed link prints why"),
                link.linker,
            );
        }
    }

    #[test]
    fn stripped() {
        assert_correct_and_silent(app().profile(Profile::Release).stripped());
    }
}

/// Newer compilers show what a linker prints, so a warning would reach every user.
mod without_linker_messages {
    use super::*;

    fn assert_correct_and_silent(toolchain: Toolchain) {
        for profile in [Profile::Dev, Profile::Release, Profile::FatLto] {
            let build = app().toolchain(toolchain).profile(profile);
            assert_correct(&build.rustflag("-Dlinker-messages").build(), profile);
        }
    }

    #[test]
    fn newest_stable() {
        assert_correct_and_silent(Toolchain::Editor);
    }

    #[test]
    fn nightly() {
        assert_correct_and_silent(Toolchain::Nightly);
    }
}

#[test]
fn without_section_garbage_collection() {
    assert_correct(&app().rustflag("-Clink-dead-code").build(), "every section");
}

#[test]
fn with_identical_code_folding() {
    let build = app()
        .profile(Profile::Release)
        .linker(Linker::Lld)
        .link_arg("-Wl,--icf=all");
    assert_correct(&build.build(), "folded");
}
