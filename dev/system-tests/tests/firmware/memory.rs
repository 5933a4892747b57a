//! What runs from RAM, what survives a reset, and what start-up code never fills.

use linkage_testkit::targets::Target;
use linkage_testkit::{Build, Package, Profile};

use crate::{cortex_m3, every_way, flash_bytes, program};

#[test]
fn a_function_in_ram_runs_there_and_is_not_inlined() {
    let items = r#"
        #[inline(always)]
        fn place() -> &'static str {
            let here: usize;
            unsafe { core::arch::asm!("mov {}, pc", out(reg) here) };
            if here >= 0x2000_0000 { "ram" } else { "flash" }
        }
        #[linkage::linkage(ram)] fn plain() -> &'static str { place() }
        #[linkage::linkage(ram, align = 64)] fn aligned() -> &'static str { place() }
        #[linkage::linkage(ram, weak)] fn weak() -> &'static str { place() }
        #[linkage::linkage(ram)] static TABLE: [u8; 3] = [1, 2, 3];
        struct Flash<T>(T);
        #[linkage::linkage]
        impl<T> Flash<T> {
            #[linkage::linkage(ram, generic)] fn write(&self) -> &'static str { place() }
        }
        #[linkage::linkage(ram, generic)] fn own<T>(_: T, _: impl Copy) -> &'static str { place() }"#;
    let main = r#"
        println!("{} {} {} {}", place(), plain(), aligned(), weak());
        println!("{} {} {} {}", own(1_u8, ()), own("", 1), Flash(1).write(), Flash("").write());
        assert!(core::hint::black_box(weak as *const ()).addr() >= 0x2000_0000);
        let table = core::hint::black_box(&TABLE);
        println!("{} {} {table:?}", aligned as *const () as usize % 64, table.as_ptr().addr() >> 28)"#;
    for build in every_way(&cortex_m3(&program(items, main))) {
        assert_eq!(
            Target::CortexM3.run(&build.build()),
            "flash ram ram ram\nram ram ram ram\n1 2 [1, 2, 3]\n",
            "{build:?}"
        );
    }
}

const COUNTER: &str = "
    use core::mem::MaybeUninit;
    #[linkage::linkage(noinit)] static mut MAGIC: MaybeUninit<u32> = MaybeUninit::uninit();
    #[linkage::linkage(noinit)] static mut BOOTS: MaybeUninit<u32> = MaybeUninit::uninit();
    fn count() -> u32 {
        unsafe {
            BOOTS = MaybeUninit::new(if MAGIC.assume_init() == 0xb007 { BOOTS.assume_init() + 1 } else { 1 });
            MAGIC = MaybeUninit::new(0xb007);
            BOOTS.assume_init()
        }
    }";

#[test]
fn a_noinit_static_counts_resets() {
    let main = r#"
        let boots = count();
        println!("{boots}");
        if boots < 3 { cortex_m::peripheral::SCB::sys_reset() }"#;
    for build in every_way(&cortex_m3(
        &program(COUNTER, main).manifest("cortex-m = '0.7.7'"),
    )) {
        let firmware = build.build();
        assert!(flash_bytes(&firmware).len() < 64 << 10, "{build:?}");
        assert_eq!(Target::CortexM3.run(&firmware), "1\n2\n3\n", "{build:?}");
    }
}

#[test]
fn both_work_on_risc_v() {
    let items = format!("{COUNTER} #[linkage::linkage(ram)] fn moved() -> u8 {{ 7 }}");
    let main = r#"
        unsafe extern "C" { static __sdata: u8; static __edata: u8; }
        let data = (&raw const __sdata).addr()..(&raw const __edata).addr();
        println!("{} {} {}", count(), moved(), data.contains(&(moved as *const ()).addr()))"#;
    let firmware = Target::RiscV
        .configure(Build::new(&program(&items, main)))
        .profile(Profile::FatLto)
        .build();
    assert_eq!(Target::RiscV.run(&firmware), "1 7 true\n");
}

#[test]
fn noinit_fails_the_link_where_the_script_has_no_such_section() {
    let source = format!(
        "#![no_std]\n#![no_main]\n{COUNTER}
        #[unsafe(no_mangle)] extern \"C\" fn _start() -> u32 {{ count() }}
        #[panic_handler] fn halt(_: &core::panic::PanicInfo) -> ! {{ loop {{}} }}"
    );
    let package =
        Package::bin("bare", &source).file("link.x", "SECTIONS { .text : { *(.text .text.*) } }");
    for build in every_way(&cortex_m3(&package)) {
        let error = build.build_error();
        assert!(error.contains("__suninit"), "{error}");
    }
}

#[test]
fn a_static_in_a_section_of_the_users_own_needs_unsafe_or_no_value() {
    let library = |attribute: &str, item: &str| {
        let source = format!("#![no_std]\n#[linkage::linkage({attribute})] pub static {item};");
        cortex_m3(&Package::lib("bank", &source))
    };
    for (attribute, item) in [
        (r#"section = ".ram2""#, "NUMBER: &u32 = &1"),
        (r#"section = ".ram2""#, "CALL: fn() = || ()"),
        (r#"section = ".ram2", align = 8"#, "ID: [u8; 2] = [1, 2]"),
        (r#"section = ".ram2", weak"#, "NUMBER: &u32 = &1"),
        ("noinit", "mut BOOTS: u32 = 0"),
    ] {
        let error = library(attribute, item).build_error();
        assert!(error.contains("could hold garbage"), "{item}: {error}");
        library(&format!("unsafe, {attribute}"), item).build();
    }
    library(
        r#"section = ".ram2""#,
        "ROOM: core::mem::MaybeUninit<u32> = core::mem::MaybeUninit::uninit()",
    )
    .build();
}
