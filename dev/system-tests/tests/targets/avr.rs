//! AVR, whose flash is another address space. Start-up code copies only `.data` and `.rodata` to where Rust can read.

use linkage_testkit::targets::{Target, avr};
use linkage_testkit::{Build, Profile};

use crate::matrix::assert_holds;
use crate::support::assert_refused;

/// An unoptimised program's constants do not fit in RAM.
const PROFILES: [Profile; 2] = [Profile::Release, Profile::FatLto];

fn build(source: &str, profile: Profile) -> Build {
    let build = Build::new(&avr::firmware("uno", source));
    Target::Avr.configure(build).profile(profile)
}

#[test]
fn places_and_aligns_statics() {
    let source = r#"
        use core::hint::black_box;

        // Two, so that luck cannot align them.
        #[linkage::linkage(align = 64)]
        static FIRST: u8 = b'a';
        #[linkage::linkage(align = 64)]
        static SECOND: u8 = b'b';
        #[linkage::linkage(unsafe, section = ".progmem.data")]
        static TABLE: [u8; 13] = *b"only in flash";

        fn run() {
            black_box(&raw const TABLE);
            for item in [&FIRST, &SECOND].map(black_box) {
                print(&[*item, b'0' + (core::ptr::from_ref(item).addr() % 64) as u8]);
            }
        }
    "#;
    for profile in PROFILES {
        let firmware = build(source, profile).build();
        assert_eq!(Target::Avr.run(&firmware), "a0b0", "{profile:?}");
        let binary = firmware.binary();
        let code = binary.section(".text").expect("a .text section");
        assert!(
            String::from_utf8_lossy(&code.bytes).contains("only in flash"),
            "{profile:?}"
        );
    }
}

#[test]
fn refuses_a_value_in_a_section_that_nothing_fills() {
    let source = r#"#![no_std] #[linkage::linkage(section = ".mine")] pub static VALUE: u8 = 1;"#;
    assert_refused(Target::Avr, source, "could hold garbage");
}

/// Start-up code never copies a section of another name, so a set in one would read zeros.
#[test]
fn refuses_whatever_the_linker_would_gather() {
    for item in [
        "#[linkage::set] pub static BYTES: linkage::Set<u8>;",
        "#[linkage::set] pub static BYTES: linkage::OrderedSet<u8>;",
        "#[linkage::set] pub static BYTES: linkage::Map<u8, u8>;",
        r#"#[linkage::set(unsafe, section = "bytes")] pub static BYTES: linkage::Set<u8>;"#,
        "#[linkage::init(unsafe)] fn start() {}",
        "#[linkage::fini(unsafe)] fn stop() {}",
        "#[linkage::linkage(weak)] pub fn on_idle() {}",
    ] {
        assert_refused(
            Target::Avr,
            &format!("#![no_std]\n{item}"),
            "it can only place items here",
        );
    }
}

/// GNU ld honours `SHF_GNU_RETAIN` only since 2.36, and Debian's for AVR is 2.26.
#[test]
fn keeps_used_items() {
    let source = r#"
        #[linkage::linkage(used)]
        static MARKER: [u8; 11] = *b"used static";
        #[linkage::linkage(used)]
        fn unreferenced() { print(core::hint::black_box(b"used function")) }

        fn run() { print(b"booted") }
    "#;
    for profile in PROFILES {
        let firmware = build(source, profile).build();
        assert_holds(
            &firmware.binary(),
            &["used static", "used function"],
            profile,
        );
        assert_eq!(Target::Avr.run(&firmware), "booted", "{profile:?}");
    }
}
