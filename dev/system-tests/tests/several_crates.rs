//! A program of four crates has exactly the right entries, and runs its init and fini functions in exactly the right
//! order, however it is built and linked.

use linkage_testkit::{Build, Linker, Package, Profile, Toolchain};

fn app() -> Build {
    let framework = Package::lib(
        "framework",
        include_str!("fixtures/several_crates/framework.rs"),
    );
    let storage = Package::lib(
        "storage",
        include_str!("fixtures/several_crates/storage.rs"),
    )
    .dependency(&framework);
    let network = Package::lib(
        "network",
        include_str!("fixtures/several_crates/network.rs"),
    )
    .dependency(&framework);
    let app = Package::bin("app", include_str!("fixtures/several_crates/app.rs"))
        .dependency(&framework)
        .dependency(&storage)
        .dependency(&network);
    Build::new(&app)
}

#[track_caller]
fn assert_correct(build: Build) {
    assert_eq!(
        build.build().run(),
        include_str!("fixtures/several_crates/expected.txt")
    );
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

#[test]
fn on_the_portable_back_end() {
    assert_correct(app().cfg("linkage_portable"));
}

#[test]
fn with_the_oldest_supported_rust() {
    assert_correct(app().toolchain(Toolchain::Msrv));
}
