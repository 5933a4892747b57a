//! Firmware whose linker script puts things where they cannot work.

use std::fs;

use linkage_testkit::targets::{Target, conformance, flash_image};
use linkage_testkit::{Artifact, Build, Finished, Package, Profile, linkage_tool};

use crate::support::{assert_clean, check, findings};

fn firmware(items: &str, main: &str) -> Package {
    conformance::on_shell(
        "app",
        &format!("{items} shell::entry!(run); fn run() {{ {main} }}"),
    )
}

/// A build with `script` before the runtime's stock one.
struct Scripted {
    build: Build,
    _script: Artifact,
}

impl Scripted {
    fn new(target: Target, package: &Package, script: &str) -> Self {
        let file = Artifact::named("extra.x");
        // Otherwise lld would put linkage's other sections after the one that is misplaced.
        let rest = "SECTIONS { .linkage : { KEEP(*(SORT(linkage_*))) __start_linkage_sections_are_sorted = .; } > FLASH }
            INSERT AFTER .rodata;";
        fs::write(file.path(), [rest, script].concat()).unwrap();
        let link = format!(
            "fn main() {{ println!(\"cargo::rustc-link-arg=-T{}\") }}",
            file.path().display()
        );
        Self {
            build: target.configure(Build::new(&package.clone().file("build.rs", &link))),
            _script: file,
        }
    }

    fn check(&self) -> Finished {
        self.build.through(linkage_tool(), &["check", "--"])
    }
}

/// The findings, without their addresses.
#[track_caller]
fn problems(finished: &Finished) -> String {
    let found = findings(finished);
    let lines = found.lines().map(|line| {
        Vec::from_iter(
            line.split(' ')
                .map(|word| if word.starts_with("0x") { "_" } else { word }),
        )
        .join(" ")
    });
    Vec::from_iter(lines).join("\n")
}

const NUMBERS: &str = r#"
    #[linkage::set(unsafe, section = "numbers")] static NUMBERS: linkage::Set<u32>;
    linkage::submit!(NUMBERS, 7);
"#;
const PRINT_NUMBERS: &str = r#"shell::println!("{:?}", &NUMBERS[..])"#;

#[test]
fn sound_firmware_has_no_findings() {
    for target in [Target::CortexM3, Target::RiscV] {
        assert_clean(&check(&conformance::build(target, Profile::FatLto), &[]));
    }
    let items = r#"
        #[linkage::linkage(unsafe, section = ".bank", used)] static mut SPARE: core::mem::MaybeUninit<u32> = core::mem::MaybeUninit::uninit();
        #[linkage::linkage(unsafe, section = ".id", used)] static ID: u32 = 5;
        #[linkage::linkage(unsafe, section = ".fast", used)] static FAST: u32 = 6;
    "#;
    let script = "SECTIONS { .bank (NOLOAD) : { *(.bank) } > RAM } INSERT AFTER .uninit;
        SECTIONS { .fast : { *(.fast) } > RAM AT > FLASH } INSERT AFTER .data;
        SECTIONS { .id : { *(.id) } > FLASH } INSERT AFTER .rodata;";
    let main = r#"shell::println!("{}", unsafe { (&raw const FAST).read_volatile() })"#;
    let sound = Scripted::new(Target::CortexM3, &firmware(items, main), script);
    assert_eq!(Target::CortexM3.run(&sound.build.build()), "6\n");
    assert_clean(&sound.check());
}

#[test]
fn a_script_must_keep_ram_items_in_ram_and_noinit_items_uninitialised() {
    let items = r#"
        #[linkage::linkage(ram, used)] fn write_flash() {}
        #[linkage::linkage(noinit, used)] static mut BOOTS: core::mem::MaybeUninit<u32> = core::mem::MaybeUninit::uninit();
        #[unsafe(no_mangle)] extern "C" fn _start() -> ! { loop {} }
        #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
    "#;
    let package = Package::bin("app", &format!("#![no_std] #![no_main] {items}"));
    let check = |code: &str, zeros: &str| {
        let script = format!(
            "MEMORY {{ FLASH : ORIGIN = 0x8000000, LENGTH = 64K  RAM : ORIGIN = 0x20000000, LENGTH = 16K }}
            SECTIONS {{
                .text : {{ *(.text .text.* {code}) }} > FLASH
                .rodata : {{ *(.rodata .rodata.*) }} > FLASH
                .data : {{ *(.data .data.*) LONG(1) }} > RAM AT > FLASH
                .bss (NOLOAD) : {{ *(.bss .bss.* {zeros}) }} > RAM
                .uninit (NOLOAD) : {{ __suninit = .; *(.uninit .uninit.*) __euninit = .; }} > RAM
            }}"
        );
        // `configure` names `link.x`, which the linker looks for in the package's folder.
        let package = package.clone().file("link.x", &script);
        Target::CortexM3
            .configure(Build::new(&package))
            .through(linkage_tool(), &["check", "--"])
    };
    assert_clean(&check("", ""));
    assert_eq!(
        problems(&check(".data.linkage_ram_*", ".uninit.*")),
        "the section `.text` at _ is in flash, but is marked `ram`:\napp::write_flash
the section `.bss` at _ is overwritten at each start, but is marked `noinit`:\napp::BOOTS"
    );
}

#[test]
fn a_set_that_nothing_loads() {
    for (place, problem) in [
        (
            "(NOLOAD) : { *(numbers) } > RAM",
            "is not in the image, so nothing loads its contents",
        ),
        (
            ": { *(numbers) } > RAM AT > FLASH",
            "is stored in flash, but no start-up code copies it there",
        ),
    ] {
        let script = format!("SECTIONS {{ numbers {place} }} INSERT AFTER .uninit;");
        let program = Scripted::new(Target::CortexM3, &firmware(NUMBERS, PRINT_NUMBERS), &script)
            .build
            .build();
        assert_eq!(Target::CortexM3.run(&program), "[0]\n");
        assert_eq!(
            problems(&check(&program, &[])),
            format!("the section `numbers` at _ {problem}:\napp::NUMBERS")
        );
    }
}

/// Its load address is also the end of the section before it, which the program may well hold.
#[test]
fn only_a_table_with_both_addresses_counts_as_copying_a_section() {
    let items =
        r#"#[linkage::linkage(unsafe, section = ".bank", used, align = 4)] static VALUE: u32 = 5;"#;
    let check = |row: &str| {
        let script = format!(
            "SECTIONS {{ .rows : {{ {row} }} > FLASH }} INSERT AFTER .rodata;
            SECTIONS {{ .bank : {{ *(.bank) }} > RAM AT > FLASH }} INSERT AFTER .uninit;"
        );
        Scripted::new(Target::CortexM3, &firmware(items, ""), &script).check()
    };
    assert_clean(&check(
        "LONG(LOADADDR(.bank)) LONG(ADDR(.bank)) LONG(SIZEOF(.bank))",
    ));
    assert_eq!(
        problems(&check("LONG(LOADADDR(.bank))")),
        "the section `.bank` at _ is stored in flash, but no start-up code copies it there:\napp::VALUE"
    );
}

#[test]
fn a_section_that_is_stored_in_ram_makes_the_flat_image_huge() {
    let script =
        "SECTIONS { numbers : AT(ADDR(numbers)) { *(numbers) } > REGION_BSS } INSERT AFTER .bss;";
    let program = Scripted::new(Target::RiscV, &firmware(NUMBERS, PRINT_NUMBERS), script)
        .build
        .build();
    assert_eq!(
        fs::metadata(flash_image(&program).path()).unwrap().len() >> 20,
        1
    );
    let expected = |size| {
        format!(
            "the section `numbers` at _ is stored at _ apart from the rest, so a flat image takes {size} MiB:\napp::NUMBERS"
        )
    };
    assert_eq!(problems(&check(&program, &[])), expected(1));

    let script =
        "SECTIONS { numbers : AT(ADDR(numbers)) { *(numbers) } > RAM } INSERT AFTER .uninit;";
    let scripted = Scripted::new(Target::CortexM3, &firmware(NUMBERS, PRINT_NUMBERS), script);
    assert_eq!(problems(&scripted.check()), expected(512));
}

#[test]
fn placed_items_and_tables_in_the_wrong_memory() {
    let items = r#"
        #[linkage::linkage(unsafe, section = ".bank", used)] static VALUE: u32 = 5;
        #[linkage::linkage(unsafe, section = ".bank", used)] static mut SPARE: core::mem::MaybeUninit<u32> = core::mem::MaybeUninit::uninit();
        #[linkage::linkage(section = ".bank_code", used)] fn routine() {}
        #[linkage::linkage(unsafe, section = ".counters", used)] static mut COUNT: u32 = 1;
        linkage::vector_table! { #[section = ".bank_table"] pub unsafe mod vectors { UART } }
    "#;
    let script = "SECTIONS { .bank (NOLOAD) : { KEEP(*(.bank .bank_code .bank_table)) } > RAM } INSERT AFTER .uninit;
        SECTIONS { .counters : { *(.counters) } > FLASH } INSERT AFTER .rodata;";
    let scripted = Scripted::new(Target::CortexM3, &firmware(items, ""), script);
    let expected = "the section `.counters` at _ is in flash, but is written to:
app::COUNT
the section `.bank` at _ is not in the image, so nothing loads its contents:
app::VALUE
app::routine
app::vectors::VECTORS";
    assert_eq!(problems(&scripted.check()), expected);
    // The file alone does not say that a static in such a section has a value.
    assert_eq!(
        problems(&check(&scripted.build.build(), &[])),
        expected.replace("app::VALUE\n", "")
    );
}
