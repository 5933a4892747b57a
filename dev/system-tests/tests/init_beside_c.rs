//! Init and fini functions take their turns among C's constructors and destructors.

use std::os::unix::process::ExitStatusExt;

use linkage_testkit::{Build, CBuild, Linker, Package, Run};

/// C promises no order within one priority, so the two default functions print the same line.
const INTERLEAVED: &str = "\
init 99 Rust
init 101 Rust
init 150 C
init 200 Rust
init 1000 C
init 2000 Rust
init 65533 C
init 65534 Rust
init default
init default
main
fini default
fini default
fini 2000 Rust
fini 1000 C
fini 200 Rust
fini 150 C
fini 101 Rust
";

#[test]
fn priorities_interleave_with_cs() {
    let constructors = CBuild::new(include_str!("fixtures/constructors.c")).object();
    let app = Build::new(&Package::bin(
        "app",
        include_str!("fixtures/constructors.rs"),
    ))
    .link(&constructors);

    for linker in Linker::ALL {
        assert_eq!(
            app.clone().linker(linker).build().run(),
            INTERLEAVED,
            "{linker:?}"
        );
    }
    assert_eq!(
        app.cfg("linkage_portable").build().run(),
        INTERLEAVED,
        "portable"
    );
}

#[test]
fn a_panic_in_an_init_or_fini_function_aborts_instead_of_unwinding_into_the_loader() {
    const SIGABRT: i32 = 6;

    for (attribute, printed) in [("init", ""), ("fini", "main\n")] {
        let source = format!(
            r#"#[linkage::{attribute}(unsafe)]
            fn failing() {{ panic!("the disk is {{}}% full", 100) }}
            fn main() {{ println!("main") }}"#
        );
        let finished = Build::new(&Package::bin("app", &source))
            .build()
            .command()
            .fail();

        assert_eq!(finished.status.signal(), Some(SIGABRT), "{finished}");
        assert!(
            finished.stderr.contains("the disk is 100% full"),
            "{finished}"
        );
        assert_eq!(finished.stdout, printed);
    }
}
