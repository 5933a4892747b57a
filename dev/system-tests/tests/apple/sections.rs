//! The sections that sets and placed functions get. An object file has at most 255, but a linked file may have more.

use linkage_testkit::Profile;
use linkage_testkit::apple::{Cpu, Link, Objects};
use linkage_testkit::object::{Object, ObjectSection, SectionFlags, macho};

use crate::freestanding;

/// A crate with `count` sets of one entry, whose `total()` counts the entries.
fn sets(count: usize) -> String {
    let mut source = String::new();
    let mut lengths = String::new();
    for number in 0..count {
        source += &format!(
            "#[linkage::set] static SET_{number}: linkage::Set<u8>; linkage::submit!(SET_{number}, 1);\n"
        );
        lengths += &format!("SET_{number}.len(),");
    }
    source + &format!("pub fn total() -> usize {{ [{lengths}].iter().sum() }}")
}

#[test]
fn the_most_sets_work_in_each_of_two_crates_unless_lto_joins_them() {
    let library = freestanding::library("library", &sets(220));
    let main = r#"if total() + library::total() == 440 { print("all") }"#;
    let program = freestanding::program("crowded", &sets(220), main).dependency(&library);
    let build = freestanding::build(&program);

    let objects = Objects::build(Cpu::Arm64, build.clone());
    for link in Link::ALL {
        assert_eq!(Cpu::Arm64.run(&objects.link(link), &[]), "all", "{link:?}");
    }

    let error = Objects::try_build(Cpu::Arm64, build.profile(Profile::FatLto)).unwrap_err();
    assert!(error.contains("more than 220 sets"), "{error}");
}

#[test]
fn one_more_is_refused() {
    let program = freestanding::program("crowded", &sets(221), "total()");
    let error = Objects::try_build(Cpu::Arm64, freestanding::build(&program)).unwrap_err();
    assert!(error.contains("more than 220 sets"), "{error}");
    assert!(error.contains("due to 1 previous error"), "{error}");
}

#[test]
fn aligned_functions_share_a_section() {
    let function = |number| {
        format!(
            "#[linkage::linkage(align = {})] fn f{number}() -> usize {{ {number} }}",
            64 << (number % 3)
        )
    };
    let functions = String::from_iter((0..260).map(function));
    let names = String::from_iter((0..260).map(|number| format!("f{number},")));
    let main = format!(
        r#"let all: [fn() -> usize; 260] = core::hint::black_box([{names}]);
        if (0..260).all(|n| all[n]() == n && all[n] as usize % (64 << (n % 3)) == 0) {{ print("aligned") }}"#
    );
    let build = freestanding::build(&freestanding::program("crowded", &functions, &main));
    for cpu in Cpu::ALL {
        let objects = Objects::build(cpu, build.clone().profile(Profile::FatLto));
        for link in Link::ALL {
            let program = objects.link(link);
            assert_eq!(cpu.run(&program, &[]), "aligned", "{cpu:?} {link:?}");
            assert!(program.binary().sections().len() < 20, "{cpu:?} {link:?}");
        }
    }
}

/// A method cannot be declared at a jump, so each starts a section.
#[test]
fn too_many_aligned_methods_are_refused() {
    let method = |number| {
        format!("#[linkage::linkage(used, align = 64)] fn f{number}() -> u8 {{ {number} }}")
    };
    let items = format!(
        "struct Own; #[linkage::linkage] impl Own {{ {} }}",
        String::from_iter((0..221).map(method))
    );
    let program = freestanding::program("crowded", &items, "");
    let error = Objects::try_build(Cpu::Arm64, freestanding::build(&program)).unwrap_err();
    assert!(
        error.contains("more than 220 sets and aligned methods"),
        "{error}"
    );
}

#[test]
fn a_functions_section_is_marked_as_code() {
    let items = r#"
        #[linkage::linkage(section = "__TEXT,__hot")] fn plain() { print("plain ") }
        #[linkage::linkage(section = "__TEXT,__warm", weak)] fn weak() { print("weak ") }
        #[linkage::linkage(section = "__TEXT,__hot", align = 64)] fn aligned() { print("aligned") }
        #[linkage::linkage(section = "__TEXT,__table", used)] static TABLE: u8 = 1;
    "#;
    let program = freestanding::program("placed", items, "plain(); weak(); aligned()");
    for cpu in Cpu::ALL {
        let objects = Objects::build(cpu, freestanding::build(&program));
        for link in Link::ALL {
            let program = objects.link(link);
            assert_eq!(
                cpu.run(&program, &[]),
                "plain weak aligned",
                "{cpu:?} {link:?}"
            );
            let binary = program.binary();
            let file = binary.file();
            let is_code = |name| match file.section_by_name(name).expect(name).flags() {
                SectionFlags::MachO { flags, .. } => {
                    flags.contains(macho::S_ATTR_PURE_INSTRUCTIONS)
                }
                other => panic!("{other:?}"),
            };
            assert_eq!(
                ["__hot", "__warm", "__table"].map(is_code),
                [true, true, false],
                "{cpu:?} {link:?}"
            );
        }
    }
}
