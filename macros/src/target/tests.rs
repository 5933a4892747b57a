//! Every format, on whatever host runs the tests.

use super::{Announcement, Edges, Notes, Place, Role, Target, Trigger, plain, readable};
use crate::message::Phase;

const LINUX: &str = "elf assembler x86_64";
const POWERPC: &str = "elf";
const CORTEX_M0: &str = "bare assembler cortex_m0";
const RISCV: &str = "bare assembler riscv";
const MSVC: &str = "coff msvc assembler x86_64";
const MSVC_32: &str = "coff msvc assembler x86";
const MINGW: &str = "coff mingw assembler x86_64";
const UEFI: &str = "coff assembler x86_64";
const APPLE: &str = "macho assembler";
const WASM: &str = "wasm portable";
const WASI: &str = "wasm wasi portable";
const MIRI: &str = "elf portable miri x86_64";
const ALL: [&str; 12] = [
    LINUX, POWERPC, CORTEX_M0, RISCV, MSVC, MSVC_32, MINGW, UEFI, APPLE, WASM, WASI, MIRI,
];

const ID: &str = "0123456789";

fn hashed() -> Place {
    Place::Hashed(ID.to_owned())
}

#[test]
fn sections_have_the_names_that_the_format_specifies() {
    for (facts, own, shared) in [
        (LINUX, "linkage_0123456789_data", "cmds"),
        (CORTEX_M0, "linkage_0123456789_data", "cmds"),
        (MSVC, ".l0123456789$b", "cmds$b"),
        (UEFI, ".l0123456789$b", "cmds$b"),
        (MINGW, ".vectors$0123456789$b", ".vectors$cmds$b"),
        (
            APPLE,
            "__DATA,__llvm0123456789,regular,no_dead_strip",
            "__DATA,cmds,regular,no_dead_strip",
        ),
    ] {
        let section = |place| Target::new(facts).format.layout(&place).entries.unwrap();
        assert_eq!(
            [section(hashed()), section(Place::Named("cmds".to_owned()))],
            [own, shared],
            "{facts}"
        );
    }
}

#[test]
fn every_set_has_two_edges_or_is_gathered_by_constructors() {
    for facts in ALL {
        let target = Target::new(facts);
        for place in [
            hashed(),
            Place::Routines(Phase::Init),
            Place::Routines(Phase::Fini),
            Place::Submitted,
        ] {
            let has_edges = target.format.layout(&place).edges != Edges::None;
            assert!(
                has_edges || target.gathers_by_constructor(&place),
                "{facts}"
            );
        }
    }
}

#[test]
fn what_marks_a_section_sorts_around_it() {
    let mut checked = 0;
    for facts in ALL {
        for place in [hashed(), Place::Named("cmds".to_owned())] {
            let layout = Target::new(facts).format.layout(&place);
            let entries = layout.entries.unwrap_or_default();
            let mut runs = Vec::from_iter(layout.tally);
            runs.extend(
                layout
                    .halves
                    .map(|[before, after]| [before, entries.clone(), after]),
            );
            if let Edges::Markers(first, last) = layout.edges {
                runs.push([first, entries, last]);
            }
            for run in runs {
                assert!(run.is_sorted_by(|one, next| one < next), "{facts}: {run:?}");
                checked += 1;
            }
        }
    }
    assert_eq!(checked, 16);
}

#[test]
fn our_own_sections_need_unsafe_or_cannot_be_named() {
    for facts in ALL {
        let target = Target::new(facts);
        let mut sections = Vec::from_iter(target.format.layout(&hashed()).entries);
        sections.extend(target.early_section().map(str::to_owned));
        if let Notes::Loaded(section) | Notes::Unloaded(section) = target.format.notes() {
            sections.push(section.to_owned());
        }
        if let Announcement::Pointer(section) = target.format.announcement(ID) {
            sections.push(section.to_owned());
        }
        for section in sections {
            assert!(
                matches!(target.format.role(&section), Ok(Role::Reserved) | Err(_)),
                "{facts}: {section}"
            );
        }
    }
}

#[test]
fn each_loader_gets_its_kind_of_trigger() {
    let pointer = |section: &str| Trigger::Pointer(section.to_owned());
    let constructors = "__DATA,__mod_init_func,mod_init_funcs";
    for (facts, init, fini) in [
        (
            LINUX,
            pointer(".init_array.00200"),
            pointer(".fini_array.00200"),
        ),
        (RISCV, Trigger::None, Trigger::None),
        (
            MSVC,
            pointer(".CRT$XCU"),
            Trigger::AtExit {
                register: ".CRT$XCT",
                per_thread: Some(".CRT$XLAZ"),
            },
        ),
        (UEFI, Trigger::None, Trigger::None),
        (
            APPLE,
            pointer(constructors),
            Trigger::AtUnload(constructors),
        ),
        (WASM, pointer(".init_array"), Trigger::None),
        (
            WASI,
            pointer(".init_array"),
            Trigger::AtExitOfCommand(".init_array.00000"),
        ),
    ] {
        let triggers =
            [Phase::Init, Phase::Fini].map(|phase| Target::new(facts).trigger(phase, 200));
        assert_eq!(triggers, [init, fini], "{facts}");
    }
}

#[test]
fn priority_zero_yields_to_early_constructors_where_there_are_some() {
    for (facts, section) in [
        (LINUX, ".init_array.00000"),
        (POWERPC, ".init_array.00001"),
        ("elf portable assembler", ".init_array.00001"),
    ] {
        assert_eq!(
            Target::new(facts).trigger(Phase::Init, 0),
            Trigger::Pointer(section.to_owned()),
            "{facts}"
        );
    }
}

#[test]
fn a_section_has_the_role_that_its_format_gives_it() {
    for (facts, name, role) in [
        (LINUX, ".text.hot", Role::Code),
        (LINUX, ".textual", Role::Custom),
        (LINUX, ".data.rel.ro.x", Role::ReadOnly),
        (LINUX, ".bss.x", Role::Zeros),
        (LINUX, ".sdata", Role::Data),
        (RISCV, ".sdata", Role::CustomUnfilled),
        (RISCV, ".noinit", Role::Uninitialised),
        (MSVC, ".CRT$XCU", Role::Reserved),
        (MSVC, ".rdata$x", Role::ReadOnly),
        (APPLE, "__TEXT,__hot", Role::CustomInText),
        (APPLE, "__DATA,__params", Role::CustomData),
    ] {
        assert_eq!(
            Target::new(facts).format.role(name),
            Ok(role),
            "{facts}: {name}"
        );
    }
    for (facts, name) in [
        (LINUX, "__DATA,__x"),
        (MSVC, ".ninebytes"),
        (APPLE, ".data"),
        (WASM, "x"),
    ] {
        assert!(
            Target::new(facts).format.role(name).is_err(),
            "{facts}: {name}"
        );
    }
}

#[test]
fn a_symbol_is_spelt_as_c_spells_it() {
    for (facts, symbol) in [
        (LINUX, "\"f\""),
        (MSVC, "\"f\""),
        (MSVC_32, "\"_f\""),
        (APPLE, "\"_f\""),
    ] {
        assert_eq!(Target::new(facts).format.symbol("f"), symbol, "{facts}");
    }
}

#[test]
fn directives_leave_the_assembler_as_they_found_it() {
    for facts in ALL {
        let target = Target::new(facts);
        for text in [
            target.format.claim("name"),
            target.weak_alias(ID, "name", "value"),
            target.aligned_jump("code", 16, None),
            target.aligned_jump("code", 16, Some("name")),
        ] {
            let count = |start| text.lines().filter(|line| line.starts_with(start)).count();
            for (open, close) in [
                (".pushsection", ".popsection"),
                (".if", ".endif"),
                (".option push", ".option pop"),
                (".subsection 1", ".subsection 0"),
            ] {
                assert_eq!(count(open), count(close), "{facts}: {text}");
            }
        }
    }
}

#[test]
fn no_two_texts_are_escaped_alike() {
    assert_eq!(plain("Ä.b"), ".c4..2e.b");
    assert_eq!(readable("a \"{%"), "a %22%%7b%%25%");
}

#[test]
fn a_targets_name_tells_a_cortex_m_from_other_arm_cores() {
    for (target, expected) in [
        (Some("thumbv6m-none-eabi"), true),
        (Some("thumbv8m.main-none-eabihf"), true),
        (Some("board.json"), true),
        (None, true),
        (Some("thumbv4t-none-eabi"), false),
        (Some("armv7r-none-eabi"), false),
    ] {
        assert_eq!(super::may_be_cortex_m(target), expected, "{target:?}");
    }
}
