//! Every target that rustc has is in the class that the manual gives it.

use std::fs;

use linkage_testkit::{Run, Toolchain, repository};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Class {
    Linked,
    Portable,
    PlacementOnly,
}

const LINKED_SYSTEMS: &str = "android dragonfly freebsd fuchsia hurd illumos ios linux macos netbsd openbsd solaris \
    tvos uefi visionos watchos windows";
const LINKED_WITHOUT_A_SYSTEM: &str = "aarch64 arm hexagon loongarch32 loongarch64 m68k mips riscv32 riscv64 \
    s390x sparc x86_64 xtensa";
const OTHER_SYSTEMS: &str = "aix amdhsa cuda cygwin espidf haiku helenos hermit horizon l4re lynxos178 managarm motor \
    nto nuttx psp psx qurt redox rtems solid_asp3 teeos trusty unknown vexos vita vxworks xous zkvm";

/// `None` for a system or a CPU that nobody has thought about yet.
fn expected(system: &str, cpu: &str) -> Option<Class> {
    let is_in = |list: &str, name| list.split_whitespace().any(|each| each == name);
    match system {
        _ if cpu.starts_with("wasm") => Some(Class::Portable),
        "none" if is_in("avr bpf msp430", cpu) => Some(Class::PlacementOnly),
        "none" => is_in(LINKED_WITHOUT_A_SYSTEM, cpu).then_some(Class::Linked),
        _ if is_in(LINKED_SYSTEMS, system) => Some(Class::Linked),
        _ => is_in(OTHER_SYSTEMS, system).then_some(Class::PlacementOnly),
    }
}

/// Expands the library's table of targets without `core`, which most targets lack here.
const PROBE: &str = r#"
    #![feature(no_core)]
    #![no_core]
    #[macro_use] #[path = "TABLE"] mod target;
    if_supported! { when! { portable { struct ClassIsPortable; } else { struct ClassIsLinked; } } }
"#;

#[test]
fn every_target_has_a_class() {
    let scratch = tempfile::tempdir().unwrap();
    let (probe, table) = (
        scratch.path().join("probe.rs"),
        repository().join("src/target.rs"),
    );
    fs::write(&probe, PROBE.replace("TABLE", table.to_str().unwrap())).unwrap();
    let rustc = |arguments: &[&str]| {
        let mut rustc = Toolchain::Current.command("rustc");
        rustc
            .env("RUSTC_BOOTSTRAP", "1")
            .args(arguments)
            .succeed()
            .stdout
    };

    let targets = rustc(&["--print=target-list"]);
    assert!(targets.lines().count() > 300, "{targets}");
    for target in targets.lines() {
        // Some CPUs have no default.
        let options = ["--target", target, "-Ctarget-cpu=generic"];
        let settings = rustc(&[&options[..], &["--print=cfg"]].concat());
        let setting = |name| {
            let value = settings.lines().find_map(|line| line.strip_prefix(name));
            value.unwrap().trim_matches(['=', '"'])
        };
        let expanded = rustc(
            &[
                &options[..],
                &[
                    "--edition=2024",
                    "-Zunpretty=expanded",
                    probe.to_str().unwrap(),
                ],
            ]
            .concat(),
        );
        let classes = [
            ("ClassIsLinked", Class::Linked),
            ("ClassIsPortable", Class::Portable),
        ];
        let class = match Vec::from_iter(
            classes
                .iter()
                .flat_map(|(name, class)| expanded.matches(name).map(|_| *class)),
        )[..]
        {
            [] => Class::PlacementOnly,
            [class] => class,
            _ => panic!("{target} has two object formats"),
        };
        assert_eq!(
            Some(class),
            expected(setting("target_os"), setting("target_arch")),
            "{target}"
        );
    }
}
