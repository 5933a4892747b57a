//! The conformance program on this machine, however it is built and linked. `targets` runs it everywhere else.
//!
//! Two more crates ride along in the same program, with the few things that not every target can do.

use std::fs;

use linkage_testkit::targets::{Report, conformance};
use linkage_testkit::{Build, Linker, Package, Profile, Run, repository};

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
fn assert_correct(build: Build) {
    let program = build.build();
    let finished = program.command().succeed();
    Report::parse(&finished.stdout).assert_equals(&conformance::expected(), "standard output");
    assert_eq!(
        finished.stderr,
        "11 of 111, None and Some(8)\n22 of 122, None and Some(8)\n"
    );

    let binary = program.binary();
    for text in conformance::USED_ITEMS {
        assert!(binary.contains(text.as_bytes()), "dropped the {text}");
    }
}

macro_rules! tests_for_each_linker {
    ($($module:ident: $linker:expr),*) => {$(
        mod $module {
            use super::*;

            #[test]
            fn dev() {
                assert_correct(app().linker($linker));
            }

            #[test]
            fn release() {
                assert_correct(app().linker($linker).profile(Profile::Release));
            }

            #[test]
            fn thin_lto() {
                assert_correct(app().linker($linker).profile(Profile::ThinLto));
            }

            #[test]
            fn fat_lto() {
                assert_correct(app().linker($linker).profile(Profile::FatLto));
            }

            #[test]
            fn non_pie() {
                assert_correct(app().linker($linker).non_pie());
            }

            #[test]
            fn statically_linked() {
                assert_correct(app().linker($linker).static_linked());
            }

            #[test]
            fn stripped() {
                assert_correct(app().linker($linker).profile(Profile::Release).stripped());
            }
        }
    )*};
}

tests_for_each_linker!(lld: Linker::Lld, gnu_ld: Linker::Bfd, gold: Linker::Gold, mold: Linker::Mold);

#[test]
fn without_section_garbage_collection() {
    assert_correct(app().rustflag("-Clink-dead-code"));
}

#[test]
fn with_identical_code_folding() {
    assert_correct(
        app()
            .profile(Profile::Release)
            .linker(Linker::Lld)
            .link_arg("-Wl,--icf=all"),
    );
}
