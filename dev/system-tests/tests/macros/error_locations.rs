//! A mistake that only the assembler or the linker could notice still leads to the user's line.

use linkage_testkit::{Build, Package};

use crate::report::assert_none;

/// Each program is `declarations`, and then one line for each of `culprits`. Its error must name one of those lines.
#[track_caller]
fn assert_errors_name_a_culprit(programs: &[(&str, &[&str])]) {
    assert_none(programs.iter().filter_map(|(declarations, culprits)| {
        let source = format!("{declarations}\n{}\nfn main() {{}}", culprits.join("\n"));
        let first = declarations.lines().count() + 1;
        let build = Build::new(&Package::bin("located", &source));
        let errors = Vec::from_iter(
            build
                .diagnostics("build")
                .into_iter()
                .filter(|it| it.is_error),
        );

        // A linker's message has no location of its own, but its text can hold one.
        let is_named = |line: usize| {
            let text = format!("main.rs:{line}");
            errors
                .iter()
                .any(|it| it.line() == Some(line) || it.rendered.contains(&text))
        };
        let problem = errors
            .first()
            .map_or("it built".to_owned(), ToString::to_string);
        (!(first..first + culprits.len()).any(is_named)).then(|| (culprits.join(" "), problem))
    }));
}

#[test]
fn a_literal_key_that_one_crate_registers_twice() {
    let words = "#[linkage::set] static MAP: linkage::Map<&'static str, u8>;";
    let numbers = "#[linkage::set] static MAP: linkage::Map<i16, u8>;";
    let named = r#"#[linkage::entry(MAP, key = "twice")] static FIRST: u8 = 1;"#;
    assert_errors_name_a_culprit(&[
        (
            words,
            &[named, r#"linkage::submit!(MAP, 2, key = "twice");"#],
        ),
        (
            words,
            &[
                named,
                r#"mod far { linkage::submit!(crate::MAP, 2, key = "twice"); }"#,
            ],
        ),
        (
            words,
            &[
                named,
                r#"pub fn far() { linkage::submit!(MAP, 2, key = r"twice"); }"#,
            ],
        ),
        (
            numbers,
            &[
                "linkage::submit!(MAP, 1, key = 255);",
                "linkage::submit!(MAP, 2, key = 0xff);",
            ],
        ),
    ]);
}

#[test]
fn a_place_that_one_crate_fills_twice() {
    let weak =
        "#[linkage::linkage(weak)] fn hook() {} #[linkage::linkage(weak)] static RATE: u8 = 0;";
    let table =
        r#"linkage::vector_table! { #[section = "vectors"] pub unsafe mod table { TICK } }"#;
    assert_errors_name_a_culprit(&[
        (
            weak,
            &[
                "#[linkage::overrides(hook)] fn one() {}",
                "#[linkage::overrides(hook)] fn two() {}",
            ],
        ),
        (
            weak,
            &[
                "#[linkage::overrides(RATE)] static ONE: u8 = 1;",
                "#[linkage::overrides(RATE)] static TWO: u8 = 2;",
            ],
        ),
        (
            table,
            &[
                "#[linkage::handler(table::TICK)] fn one() {}",
                "#[linkage::handler(table::TICK)] fn two() {}",
            ],
        ),
    ]);
}

#[test]
fn a_value_in_a_section_of_zeros() {
    let declarations = "static TARGET: u8 = 0;";
    assert_errors_name_a_culprit(&[
        (
            declarations,
            &[r#"#[linkage::linkage(section = ".bss.x", used)] static ONE: u32 = 1;"#],
        ),
        (
            declarations,
            &[
                r#"#[linkage::linkage(section = ".bss", used)] static mut LAST: [u8; 3] = [0, 0, 1];"#,
            ],
        ),
        (
            declarations,
            &[r#"#[linkage::linkage(section = ".bss.x", used)] static POINTER: &u8 = &TARGET;"#],
        ),
        (
            declarations,
            &[
                r#"#[linkage::linkage(section = ".bss.x", used, align = 64)] static ALIGNED: u32 = 1;"#,
            ],
        ),
    ]);
}

#[test]
fn zeros_may_go_in_a_section_of_zeros() {
    let source = r#"
        use std::{mem::MaybeUninit, sync::atomic::AtomicU32};
        #[linkage::linkage(section = ".bss.a")] static COUNTER: AtomicU32 = AtomicU32::new(0);
        #[linkage::linkage(section = ".bss.b")] static PADDED: (u8, u32) = (0, 0);
        #[linkage::linkage(section = ".bss.c")] static NOTHING: Option<&u8> = None;
        #[linkage::linkage(section = ".bss.d", used)] static mut BUFFER: MaybeUninit<[u8; 9]> = MaybeUninit::uninit();
        fn main() { print!("{COUNTER:?} {PADDED:?} {NOTHING:?}") }"#;
    assert_eq!(
        Build::new(&Package::bin("zeros", source)).build().run(),
        "0 (0, 0) None"
    );
}
