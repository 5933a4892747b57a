//! Targets without section bounds or without an assembler: a set is complete, or the build fails.

use linkage_testkit::targets::{Report, Target, call_wasm_exports, conformance};
use linkage_testkit::{Build, Package};

use crate::support::assert_refused;

/// wasm-ld runs every constructor again before each exported function.
#[test]
fn wasm_runs_init_and_fini_once_however_often_it_is_called() {
    let expected = conformance::expected_output();
    let (init, main, fini) = conformance::phases(&expected);
    let expected = format!("{init}{main}{main}{fini}");

    for profile in conformance::PROFILES {
        let module = conformance::build(Target::Wasm, profile);
        let node = call_wasm_exports(&module, &["run", "run", "finish", "finish"]);
        assert!(node.status.success(), "{node}");
        Report::parse(&node.stdout).assert_equals(&Report::parse(&expected), profile);
    }
}

#[test]
fn wasm_needs_no_allocator_for_a_set_larger_than_a_page() {
    let module = Package::cdylib(
        "large",
        r#"
        #![no_std]

        #[linkage::set]
        static BLOCKS: linkage::Set<[u8; 40_000]>;
        linkage::submit!(BLOCKS, [b'a'; 40_000]);
        linkage::submit!(BLOCKS, [b'a'; 40_000]);
        linkage::submit!(BLOCKS, [b'a'; 40_000]);

        #[link(wasm_import_module = "host")]
        unsafe extern "C" {
            safe fn print_byte(byte: u8);
        }

        #[unsafe(no_mangle)]
        extern "C" fn run() {
            let blocks: &'static [[u8; 40_000]] = &BLOCKS;
            blocks.as_flattened().iter().step_by(10_000).for_each(|&byte| print_byte(byte));
        }

        #[panic_handler]
        fn panic(_: &core::panic::PanicInfo) -> ! {
            core::arch::wasm32::unreachable()
        }
        "#,
    );
    let node = call_wasm_exports(
        &Target::Wasm.configure(Build::new(&module)).build(),
        &["run"],
    );
    assert_eq!(node.stdout, "a".repeat(12), "{node}");
}

#[test]
fn wasm_refuses_sections() {
    let placed = r#"#[linkage::linkage(section = "params")] pub static PARAMS: u32 = 1;"#;
    assert_refused(Target::Wasm, placed, "wasm has no sections in memory");
    let named =
        r#"#[linkage::set(unsafe, section = "shell_cmds")] pub static SHELL: linkage::Set<u32>;"#;
    assert_refused(Target::Wasm, named, "wasm has no sections in memory");
}

#[test]
fn powerpc_linux_refuses_what_needs_an_assembler() {
    let aligned = "#[linkage::linkage(align = 64)] pub fn aligned() {}";
    assert_refused(Target::PowerPcLinux, aligned, "`align` needs assembly");
    let hidden = r#"#[linkage::linkage(unsafe, name = "entry", visibility = "hidden")] pub extern "C" fn entry() {}"#;
    assert_refused(Target::PowerPcLinux, hidden, "`visibility` needs assembly");
}

/// Miri itself needs a nightly toolchain. This runs the code that it would be given.
#[test]
fn miri_configuration_has_every_entry() {
    let library = Package::lib(
        "numbers",
        "#[linkage::set] pub static NUMBERS: linkage::Set<u32>; linkage::submit!(NUMBERS, 1);",
    );
    let program = Package::bin(
        "summed",
        r#"linkage::submit!(numbers::NUMBERS, 20);
        fn main() { println!("{}", numbers::NUMBERS.iter().sum::<u32>()) }"#,
    );
    assert_eq!(
        Build::new(&program.dependency(&library))
            .cfg("miri")
            .build()
            .run(),
        "21\n"
    );
}

/// Without weak symbols an override is written over its default, which Miri would take for undefined behaviour.
#[test]
fn miri_configuration_never_writes_to_a_weak_static() {
    let build = |items: &str| {
        let source = format!(
            "#[linkage::linkage(weak)] static LEVEL: u8 = 1; {items} fn main() {{ print!(\"{{LEVEL}}\") }}"
        );
        Build::new(&Package::bin("weak", &source)).cfg("miri")
    };
    assert_eq!(build("").build().run(), "1");
    let error = build("#[linkage::overrides(LEVEL)] static HIGH: u8 = 2;").build_error();
    assert!(error.contains("Miri has no weak symbols"), "{error}");
}
