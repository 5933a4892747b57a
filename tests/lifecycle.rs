//! Init and fini functions over the whole life of a program or a shared library.

use linkage_testkit::{Build, CBuild, Package, Profile, Run};

const LIFE_OF_THE_APP: &str = "\
app: outermost
library: open log
library: connect
app: query
main
library: disconnect
app: fini written second
app: fini written first
library: flush
app: after flush
library: close log
app: outermost
";

fn app() -> Build {
    let library = Package::lib("library", include_str!("fixtures/lifecycle_library.rs"));
    Build::new(&Package::bin("app", include_str!("fixtures/lifecycle_app.rs")).dependency(&library))
}

#[test]
fn init_and_fini_functions_of_two_crates_surround_main_in_order() {
    for profile in [Profile::Dev, Profile::FatLto] {
        assert_eq!(
            app().profile(profile).build().run(),
            LIFE_OF_THE_APP,
            "{profile:?}"
        );
    }
}

#[test]
fn fini_functions_run_when_main_exits_or_panics() {
    let program = app().build();
    for (ending, code) in [("exit", 3), ("panic", 101)] {
        let finished = program.command().arg(ending).fail();
        assert_eq!(finished.status.code(), Some(code));
        assert_eq!(finished.stdout, LIFE_OF_THE_APP, "{ending}");
    }
}

#[test]
fn a_shared_library_runs_init_when_loaded_and_fini_once() {
    let plugin = Build::new(&Package::cdylib(
        "plugin",
        include_str!("fixtures/plugin.rs"),
    ))
    .build();
    let mut host = CBuild::new(include_str!("fixtures/plugin_host.c"));
    if cfg!(target_os = "linux") {
        host = host.arg("-ldl");
    }

    assert_eq!(
        host.program().command().arg(plugin.path()).succeed().stdout,
        "host: loading\n\
         init: first, 2 entries\n\
         init: second\n\
         host: total 42\n\
         fini: next to last, 2 entries\n\
         fini: last\n"
    );
}

#[test]
fn a_panic_in_an_init_function_stops_the_program_with_its_message() {
    let source = r#"
        #[linkage::init(unsafe, priority = 200)]
        fn failing() { panic!("no settings file") }

        #[linkage::init(unsafe)]
        fn later() { println!("later init") }

        fn main() { println!("main") }
    "#;
    let finished = Build::new(&Package::bin("app", source))
        .build()
        .command()
        .fail();

    assert!(finished.stderr.contains("no settings file"), "{finished}");
    assert_eq!(finished.stdout, "");
}
