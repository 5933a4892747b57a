//! Only what the program needs is in flash.

use std::process::Command;

use linkage_testkit::targets::{Target, conformance};
use linkage_testkit::{
    Artifact, Build, Package, Profile, Run, Toolchain, linkage_tool, repository,
};

use crate::{cortex_m3, flash_bytes, program};

#[test]
fn each_kind_of_table_is_within_its_budget() {
    let printed = Toolchain::Cross
        .command("cargo")
        .current_dir(repository())
        .args(["benchmark", "flash", "Cortex-M3"])
        .env_remove("RUSTFLAGS")
        .succeed()
        .stdout;
    for (table, budget) in [
        ("`Set`", [48, 0, 0]),
        ("`OrderedSet`", [600, 32, 4]),
        ("`Map<u16, _>`", [600, 16, 4]),
        ("Init functions", [600, 40, 4]),
    ] {
        let row = printed
            .lines()
            .find_map(|line| line.strip_prefix(&format!("| Cortex-M3 | {table} |")));
        let bytes = Vec::from_iter(
            row.expect(table)
                .split_terminator('|')
                .map(|cell| cell.trim().parse::<i32>().unwrap()),
        );
        assert!(
            (0..3).all(|column| bytes[column] <= budget[column]),
            "{table}: {bytes:?}"
        );
    }
}

fn holds(image: &[u8], text: &str) -> bool {
    image
        .windows(text.len())
        .any(|window| window == text.as_bytes())
}

#[test]
fn tools_read_what_is_not_in_flash_until_it_is_stripped() {
    let library = Package::lib("board", "#![no_std]\nmod keyed; mod sorted; pub use {keyed::*, sorted::*};")
        .file(
            "src/keyed.rs",
            "#[derive(linkage::Describe)] pub struct SecretType { pub secret_field: u8 }
            #[linkage::set] pub static SECRET_MAP: linkage::Map<u8, SecretType>;
            #[linkage::entry(SECRET_MAP, key = 1)] static SECRET_ENTRY: SecretType = SecretType { secret_field: 9 };",
        )
        .file(
            "src/sorted.rs",
            "#[linkage::set] pub static SECRET_ORDER: linkage::OrderedSet<fn()>;
            #[linkage::entry(SECRET_ORDER)] fn secret_stage() {}
            #[linkage::init(unsafe)] fn secret_start() {}",
        );
    let main = r#"println!("{} {}", board::SECRET_MAP.get(1).map_or(0, |it| it.secret_field), board::SECRET_ORDER.iter().count())"#;
    for profile in conformance::PROFILES {
        let firmware = cortex_m3(&program("", main).dependency(&library))
            .profile(profile)
            .build();
        assert_eq!(Target::CortexM3.run(&firmware), "9 1\n");
        let image = flash_bytes(&firmware).to_ascii_lowercase();
        for text in ["secret", "keyed", "sorted.rs", "board-0.1.0"] {
            assert!(!holds(&image, text), "{profile:?}: {text}");
        }

        let tool = |subcommand, file: &Artifact, arguments: &[&str]| {
            Command::new(linkage_tool())
                .arg(subcommand)
                .arg(file.path())
                .args(arguments)
                .finish()
        };
        let read = [
            ("list", &[][..]),
            ("dump", &["SECRET_MAP"]),
            ("layout", &["SECRET_MAP"]),
        ];
        for ((subcommand, arguments), text) in
            read.into_iter()
                .zip(["board::sorted::secret_start", "secret_field", "SecretType"])
        {
            let finished = tool(subcommand, &firmware, arguments);
            assert!(finished.stdout.contains(text), "{finished}");
        }
        let stripped = Artifact::named("stripped");
        Command::new("llvm-strip-19")
            .arg("-o")
            .args([stripped.path(), firmware.path()])
            .succeed();
        for (subcommand, arguments) in read {
            tool(subcommand, &stripped, arguments).assert_tool_error("has been stripped");
        }
    }
}

#[test]
fn a_map_of_strings_adds_no_formatting_and_still_names_a_repeated_key() {
    let firmware = |items: &str, main: &str| {
        let main = format!(
            "if core::hint::black_box(false) {{ panic!(\"{{}}\", 1_u32) }} println!(\"\"); {main}"
        );
        cortex_m3(&program(items, &main))
            .profile(Profile::FatLto)
            .rustflag("-Copt-level=s")
            .build()
    };
    let items = r#"
        #[linkage::set] static COMMANDS: linkage::Map<&str, u8>;
        const AGAIN: &str = "build";
        linkage::submit!(COMMANDS, 1, key = "build");
        linkage::submit!(COMMANDS, 2, key = AGAIN);"#;
    let with_map = firmware(
        items,
        r#"core::hint::black_box(COMMANDS.get(core::hint::black_box("build")));"#,
    );
    let printed = Target::CortexM3.finish(&with_map).to_string();
    assert!(
        printed.contains("the key \"build\" is registered twice"),
        "{printed}"
    );

    let from_core = |firmware: &Artifact| {
        let mut symbols = firmware.binary().symbols();
        symbols.retain(|symbol| {
            symbol.name.contains("4core3fmt")
                || symbol.name.contains("core..fmt..Debug")
                || symbol.name.contains("unicode")
        });
        symbols.iter().map(|symbol| symbol.size).sum::<u64>()
    };
    let (without, with) = (from_core(&firmware("", "")), from_core(&with_map));
    assert!(without > 0 && with <= without, "{without} {with}");
}

/// Every tie is broken another way, and a name is in flash only where it decides one.
#[test]
fn the_order_is_that_of_other_targets() {
    let library = |version: &str| {
        let source =
            format!("#![no_std]\n#[linkage::entry(sets::ALL)] static SAME: &str = \"{version}\";");
        let sets = Package::lib(
            "sets",
            "#![no_std]\n#[linkage::set] pub static ALL: linkage::OrderedSet<&str>;",
        );
        (
            Package::lib("twin", &source)
                .version(version)
                .dependency(&sets),
            sets,
        )
    };
    let items = format!(
        r#"use {{new as _, old as _, sets::ALL}};
        macro_rules! named {{ ($($name:ident)*) => {{$(#[linkage::entry(ALL)] static $name: &str = stringify!($name);)*}} }}
        macro_rules! unnamed {{ ($($text:literal)*) => {{$(linkage::submit!(ALL, $text);)*}} }}
        macro_rules! pass {{ ($($item:item)*) => {{$($item)*}} }}
        named!(ZED ALPHA ALPHA_2 ALP);
        unnamed!("3" "1" "2");
        pass! {{ #[linkage::entry(ALL)] static Y: &str = "Y"; #[linkage::entry(ALL)] static X: &str = "X"; }}
        #[linkage::entry(ALL)] static W: &str = "W";{}#[linkage::entry(ALL)] static V: &str = "V";
        mod ab {{ #[linkage::entry(sets::ALL)] static A: &str = "ab"; }}
        mod a {{ mod b {{ #[linkage::entry(sets::ALL)] static A: &str = "a::b"; }} #[linkage::entry(sets::ALL)] static A: &str = "a"; }}
        {}#[linkage::entry(ALL)] static FAR: &str = "far";
        #[linkage::entry(ALL, order = -1)] static FIRST: &str = "first";"#,
        " ".repeat(70_000),
        "\n".repeat(70_000),
    );
    let ((old, sets), (new, _)) = (library("1.0.0"), library("2.0.0"));
    let package = program(&items, r#"for text in &ALL { println!("{text}") }"#)
        .dependency(&sets)
        .dependency_as("new", &new)
        .dependency_as("old", &old);
    let expected =
        "first ALP ALPHA ALPHA_2 ZED 3 1 2 Y X W V far a a::b ab 1.0.0 2.0.0 ".replace(' ', "\n");
    for target in [Target::Native, Target::CortexM3, Target::RiscV] {
        assert_eq!(
            target.run(&target.configure(Build::new(&package)).build()),
            expected,
            "{target:?}"
        );
    }
}
