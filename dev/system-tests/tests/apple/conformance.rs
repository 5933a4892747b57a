//! The conformance program prints what it prints everywhere.

use linkage_testkit::Build;
use linkage_testkit::apple::{Cpu, Fixups, Link, Objects};
use linkage_testkit::targets::{Report, conformance};

use crate::PROFILES;

#[test]
fn x86_64() {
    prints_the_expected_output(Cpu::X86_64);
}

#[test]
fn arm64() {
    prints_the_expected_output(Cpu::Arm64);
}

fn prints_the_expected_output(cpu: Cpu) {
    for profile in PROFILES {
        let objects = Objects::build(
            cpu,
            Build::of_folder("dev/conformance/app").profile(profile),
        );
        for link @ Link(_, fixups) in Link::ALL {
            let (program, case) = (objects.link(link), (profile, link));
            Report::parse(&cpu.run(&program, &[])).assert_equals(&conformance::expected(), case);

            let binary = program.binary();
            for text in conformance::USED_ITEMS {
                assert!(
                    binary.contains(text.as_bytes()),
                    "{case:?} dropped {text:?}"
                );
            }
            let constructors = match fixups {
                Fixups::Opcodes => "__mod_init_func",
                Fixups::Chains => "__init_offsets",
            };
            assert!(binary.section(constructors).is_some(), "{case:?}");
        }
    }
}
