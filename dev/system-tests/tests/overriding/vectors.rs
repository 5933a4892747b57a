//! What a vector table holds, and what it costs.

use linkage_testkit::object::SectionKind;
use linkage_testkit::targets::Target;
use linkage_testkit::{Binary, Build, Linker, Package, Profile, Toolchain};

use crate::freestanding;

#[test]
fn each_slot_leads_to_its_handler_or_the_default_under_each_linker() {
    let table = |name, module, slots| {
        let table = format!("#[section = {module:?}] pub unsafe mod {module} {{ {slots} }}");
        freestanding::library(name, &format!("linkage::vector_table! {{ {table} }}"))
    };
    let device = table("device", "interrupts", "UART, SPI");
    let driver = r#"unsafe extern "C" { safe fn putchar(letter: i32) -> i32; }
        #[linkage::handler(device::interrupts::UART)]
        fn receive() { b"driver ".map(|letter| putchar(letter.into())); }"#;
    let program = freestanding::program(
        "handlers",
        include_str!("fixtures/handlers.rs"),
        "take_every_vector()",
    )
    .dependency(&table(
        "runtime",
        "exceptions",
        "NMI, HARD_FAULT, _, SYS_TICK",
    ))
    .dependency(&device)
    .dependency(&freestanding::library("driver", driver).dependency(&device));

    for linker in Linker::ALL {
        for profile in [Profile::Dev, Profile::ThinLto, Profile::FatLto] {
            let program = freestanding::build(&program)
                .linker(linker)
                .profile(profile)
                .build();
            let expected = "one default two reserved driver default three fault";
            assert_eq!(program.run(), expected, "{linker:?} {profile:?}");
        }
    }
}

/// Firmware that has nothing but `items`.
fn firmware(target: Target, profile: Profile, items: &str) -> Binary {
    let source = format!(
        "{}#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! {{ loop {{}} }}\n{items}",
        freestanding::HEADER
    );
    let build = Build::new(&Package::bin("only_vectors", &source));
    build
        .toolchain(Toolchain::Cross)
        .target(target.tuple())
        .profile(profile)
        .build()
        .binary()
}

fn table_of_240() -> String {
    let slots: String = (0..240).map(|number| format!("IRQ_{number},")).collect();
    format!(
        "linkage::vector_table! {{ #[section = \"vectors\"] pub unsafe mod interrupts {{ {slots} }} }}"
    )
}

/// The address in all 240 slots.
#[track_caller]
fn shared_address(firmware: &Binary) -> u64 {
    let table = firmware
        .section("vectors")
        .expect("the table's section")
        .bytes;
    let (slots, _) = table.as_chunks();
    assert_eq!(slots, [slots[0]; 240]);
    u32::from_le_bytes(slots[0]).into()
}

#[test]
fn a_table_of_240_costs_at_most_16_bytes_of_code() {
    for target in [Target::CortexM3, Target::CortexM0, Target::RiscV] {
        for profile in [Profile::Dev, Profile::Release, Profile::FatLto] {
            let firmware = firmware(target, profile, &table_of_240());
            let code = firmware
                .sections()
                .into_iter()
                .filter(|section| section.kind == SectionKind::Text);
            let size: usize = code.map(|section| section.bytes.len()).sum();
            assert!(
                (1..=16).contains(&size),
                "{target:?} {profile:?}: {size} bytes"
            );

            let is_thumb = shared_address(&firmware) & 1 == 1;
            assert_eq!(is_thumb, target != Target::RiscV, "{target:?} {profile:?}");
        }
    }
}

#[test]
fn without_a_default_handler_an_unhandled_vector_spins() {
    const BRANCH_TO_ITSELF: [u8; 2] = 0xe7fe_u16.to_le_bytes();
    let firmware = firmware(Target::CortexM3, Profile::Dev, &table_of_240());
    let default = firmware
        .symbol("LINKAGE_DEFAULT_HANDLER")
        .expect("the default handler");
    assert_eq!(
        firmware.bytes_at(default.address & !1, 2),
        Some(&BRANCH_TO_ITSELF[..])
    );
}

#[test]
fn under_fat_lto_unhandled_vectors_point_straight_at_the_default_handler() {
    let items = table_of_240() + "#[linkage::handler(default)] fn unexpected() {}";
    let firmware = firmware(Target::CortexM0, Profile::FatLto, &items);
    let default = firmware
        .symbol("LINKAGE_DEFAULT_HANDLER")
        .expect("the default handler");
    assert_eq!(shared_address(&firmware), default.address | 1);
}

#[test]
fn a_handler_in_a_section_is_entered_there() {
    let items = r#"
        linkage::vector_table! { #[section = "vectors"] pub unsafe mod interrupts { ABOVE, BELOW, BUILT_IN } }

        #[linkage::linkage(section = "fast_code")]
        #[linkage::handler(interrupts::ABOVE)]
        fn above() {}

        #[linkage::handler(interrupts::BELOW)]
        #[linkage::linkage(used, section = "fast_code")]
        fn below() {}

        #[linkage::handler(interrupts::BUILT_IN)]
        #[unsafe(link_section = "fast_code")]
        fn built_in() {}"#;
    for profile in [Profile::Dev, Profile::FatLto] {
        let firmware = firmware(Target::CortexM3, profile, items);
        let sections = ["ABOVE", "BELOW", "BUILT_IN"]
            .map(|vector| firmware.symbol(vector).expect(vector).section);
        assert_eq!(sections, ["fast_code"; 3], "{profile:?}");
    }
}

#[test]
fn a_table_may_have_only_reserved_slots() {
    let items =
        r#"linkage::vector_table! { #[section = "vectors"] pub unsafe mod interrupts { _, _ } }"#;
    let firmware = firmware(Target::CortexM3, Profile::Dev, items);
    assert_eq!(
        firmware
            .section("vectors")
            .expect("the table's section")
            .bytes,
        [0; 8]
    );
}
