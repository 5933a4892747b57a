//! What only some targets refuse. `ui-tests` has the refusals that the host shows.

use linkage_testkit::targets::Target;
use linkage_testkit::{Build, Package};

/// Checks that each refused line gets one error, which holds its text, and that no accepted line gets any.
fn check(target: Target, refused: &[(&str, &str)], accepted: &[&str]) {
    let lines = refused.iter().map(|(line, _)| line).chain(accepted);
    let modules = lines
        .enumerate()
        .map(|(index, line)| format!("pub mod m{index} {{ {line} }}\n"));
    let source = format!(
        "#![no_std] #![allow(dead_code)]\n{}",
        modules.collect::<String>()
    );
    let printed = target
        .configure(Build::new(&Package::lib("refused", &source)))
        .build_error();

    let errors: Vec<_> = printed
        .split("\nerror")
        .filter(|error| error.contains("--> src/lib.rs"))
        .collect();
    for (index, (line, text)) in refused.iter().enumerate() {
        let place = format!("--> src/lib.rs:{}:", index + 2);
        let found = errors
            .iter()
            .any(|error| error.contains(&place) && error.contains(text));
        assert!(
            found,
            "{target:?} should say \"{text}\" of {line}:\n{printed}"
        );
    }
    assert_eq!(errors.len(), refused.len(), "{target:?}:\n{printed}");
}

const RESERVED: &str = "gives this section a meaning";
const NO_ASSEMBLY: &str = "needs assembly, which is not stable for this target";
const TABLE: (&str, &str) = (
    r#"linkage::vector_table! { #[section = "vectors"] pub unsafe mod table { NMI } }"#,
    "a vector table needs an ELF target",
);
const BEYOND_PAGE: (&str, &str) = (
    "#[linkage::linkage(align = 8192)] static A: u8 = 1;",
    "only 4096 bytes",
);

#[test]
fn coff() {
    check(
        Target::WindowsMsvc,
        &[
            (
                r#"#[linkage::linkage(section = "boot_params")] static A: u8 = 1;"#,
                "keeps only 8 bytes",
            ),
            (
                r#"#[linkage::linkage(section = "__DATA,a")] static A: u8 = 1;"#,
                "this is a Mach-O name",
            ),
            (
                r#"#[linkage::linkage(section = ".CRT$XCU")] static A: u64 = 1;"#,
                RESERVED,
            ),
            (
                r#"#[linkage::linkage(section = ".tls$B")] static A: u64 = 1;"#,
                RESERVED,
            ),
            (
                r#"#[linkage::linkage(section = ".text$a")] static A: u8 = 1;"#,
                "holds code",
            ),
            (
                r#"#[linkage::linkage(section = ".rdata$a")] static mut A: u8 = 1;"#,
                "is read-only",
            ),
            (
                r#"#[linkage::linkage(section = ".data$a")] fn a() {}"#,
                "holds data",
            ),
            BEYOND_PAGE,
            TABLE,
        ],
        &[
            r#"#[linkage::linkage(section = "params$a_long_suffix")] static mut A: u8 = 1;"#,
            r#"#[linkage::linkage(unsafe, section = ".CRT$XCU")] static A: Option<extern "C" fn()> = None;"#,
        ],
    );
}

#[test]
fn without_weak_symbols() {
    let refusal = "an override is written over the default";
    let line = r#"#[linkage::linkage(weak, section = ".rdata")] static A: u8 = 1;"#;
    check(Target::WindowsGnu, &[(line, refusal)], &[]);
}

#[test]
fn mach_o() {
    check(
        Target::Aarch64MacOs,
        &[
            (
                r#"#[linkage::linkage(section = "params")] static A: u8 = 1;"#,
                "SEGMENT,section",
            ),
            (
                r#"#[linkage::linkage(section = "__DATA,seventeen_bytes__")] static A: u8 = 1;"#,
                "at most 16 bytes",
            ),
            (
                r#"#[linkage::linkage(section = "__DATA,__mod_init_func")] static A: u64 = 1;"#,
                RESERVED,
            ),
            (
                r#"#[linkage::linkage(section = "__DATA,a,mod_init_funcs")] static A: u64 = 1;"#,
                RESERVED,
            ),
            (
                r#"#[linkage::linkage(section = "__TEXT,__text")] static A: u8 = 1;"#,
                "holds code",
            ),
            (
                r#"#[linkage::linkage(section = "__TEXT,__params")] static mut A: u8 = 1;"#,
                "is read-only",
            ),
            (
                r#"#[linkage::linkage(section = "__DATA,__fast")] fn a() {}"#,
                "holds data",
            ),
            (
                r#"#[linkage::set(unsafe, section = "seventeen_bytes__")] static A: linkage::Set<u8>;"#,
                "at most 16 bytes",
            ),
            BEYOND_PAGE,
            TABLE,
        ],
        &[
            r#"#[linkage::linkage(section = "__DATA,__params")] static mut A: u8 = 1;"#,
            r#"#[linkage::linkage(section = "__TEXT,__fast,regular,pure_instructions")] fn a() {}"#,
        ],
    );
}

#[test]
fn wasm() {
    check(
        Target::Wasm,
        &[
            (
                r#"#[linkage::linkage(section = "params")] static A: u8 = 1;"#,
                "wasm has no sections",
            ),
            (
                r#"#[linkage::linkage(section = "fast")] fn a() {}"#,
                "wasm has no sections",
            ),
            (
                r#"#[linkage::set(unsafe, section = "commands")] static A: linkage::Set<u8>;"#,
                "wasm has no sections",
            ),
            ("#[linkage::linkage(align = 64)] fn a() {}", NO_ASSEMBLY),
            (
                r#"#[linkage::linkage(unsafe, name = "a", visibility = "hidden")] fn a() {}"#,
                NO_ASSEMBLY,
            ),
            (
                r#"#[linkage::linkage(unsafe, name = "b", visibility = "protected")] static A: u8 = 1;"#,
                NO_ASSEMBLY,
            ),
            TABLE,
        ],
        &[
            "#[linkage::linkage(used, align = 64)] static A: u8 = 1;",
            "#[linkage::linkage(weak)] fn a() {}",
        ],
    );
}

#[test]
fn bare_metal() {
    check(
        Target::CortexM3,
        &[
            (
                r#"#[linkage::linkage(section = "state")] static mut A: u32 = 1;"#,
                "could hold garbage",
            ),
            (
                r#"#[linkage::linkage(section = "state")] static A: core::sync::atomic::AtomicU8 = core::sync::atomic::AtomicU8::new(1);"#,
                "could hold garbage",
            ),
            (
                r#"#[linkage::linkage(section = ".sdata")] static mut A: u32 = 1;"#,
                "could hold garbage",
            ),
            (
                r#"#[linkage::linkage(section = ".uninit.a")] static A: u32 = 1;"#,
                "could hold garbage",
            ),
            (
                r#"#[linkage::linkage(section = ".vector_table.a")] static A: u32 = 1;"#,
                RESERVED,
            ),
        ],
        &[
            r#"#[linkage::linkage(section = ".rodata.a")] static A: u32 = 1;"#,
            r#"#[linkage::linkage(section = ".data.a")] static mut A: u32 = 1;"#,
            r#"#[linkage::linkage(unsafe, section = "state")] static mut A: u32 = 1;"#,
            r#"#[linkage::linkage(section = "state")] static mut A: core::mem::MaybeUninit<u32> = core::mem::MaybeUninit::uninit();"#,
        ],
    );
}
