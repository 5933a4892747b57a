//! `align`, `name` and `visibility` under each linker and with LTO, read from the ELF symbol tables.

#[path = "../../../../tests/symbols/matrix.rs"]
mod matrix;

use linkage_testkit::object::{Object, ObjectSymbol, SymbolKind, SymbolScope, elf};
use linkage_testkit::targets::{Target, conformance};
use linkage_testkit::{Binary, Build, Linker, Package, Profile};

use crate::freestanding;
use matrix::Visibility;

/// The plain tests cover `release`.
const BUILDS: [(Linker, Profile); 6] = [
    (Linker::Lld, Profile::Dev),
    (Linker::Bfd, Profile::Dev),
    (Linker::Gold, Profile::Dev),
    (Linker::Mold, Profile::Dev),
    (Linker::Bfd, Profile::ThinLto),
    (Linker::Lld, Profile::FatLto),
];

#[test]
fn every_combination_has_its_name_alignment_and_section() {
    for (linker, profile) in BUILDS {
        let program = Build::new(&matrix::program())
            .linker(linker)
            .profile(profile)
            .build();
        matrix::assert_items_are_as_requested(&program, &format!("{linker:?} {profile:?}"));
    }
}

#[test]
fn a_shared_library_has_each_symbol_with_its_binding_and_visibility() {
    for (linker, profile) in BUILDS {
        let library = Build::new(&matrix::shared_library())
            .linker(linker)
            .profile(profile)
            .build()
            .binary();
        let build = format!("{linker:?} {profile:?}");
        matrix::assert_exports_and_keeps(&library, &build);
        assert_symbols_are_as_requested(&library, &build);
    }
}

fn assert_symbols_are_as_requested(library: &Binary, build: &str) {
    let (file, markers) = (library.file(), matrix::markers_in(library));
    for item in matrix::items() {
        let is_exported = item
            .visibility
            .is_some_and(|visibility| visibility != Visibility::Hidden);
        // The linker keeps or drops a section whole, so an item may survive with its neighbours.
        if !(is_exported || item.used || item.in_section) {
            assert!(!markers.contains(&item.marker()), "{build}: {item:?}");
        }
        let Some(visibility) = item.visibility.filter(|_| is_exported || item.used) else {
            continue;
        };

        let name = item.symbol();
        let symbol = match is_exported {
            true => file
                .dynamic_symbols()
                .find(|symbol| symbol.name() == Ok(&name)),
            false => file.symbol_by_name(&name),
        };
        let symbol = symbol.unwrap_or_else(|| panic!("{build}: no symbol for {item:?}"));
        let kind = if item.is_code() {
            SymbolKind::Text
        } else {
            SymbolKind::Data
        };
        assert_eq!(symbol.kind(), kind, "{build}: {item:?}");
        assert!(
            !symbol.is_weak() && symbol.size() > 0,
            "{build}: {item:?} is {symbol:?}"
        );
        assert_eq!(
            symbol.scope() == SymbolScope::Dynamic,
            is_exported,
            "{build}: {item:?}"
        );
        assert!(
            !item.aligned || symbol.address() % matrix::ALIGNMENT == 0,
            "{build}: {item:?}"
        );
        if is_exported {
            let found = symbol.flags().elf_visibility().expect("an ELF symbol");
            let is_protected = found == elf::STV_PROTECTED;
            assert_eq!(
                is_protected,
                visibility == Visibility::Protected,
                "{build}: {item:?}"
            );
        }
    }
}

/// rustc copies a small function into each crate that uses it, and fat LTO would put the copies in one
/// section. At this level of optimisation nothing merges them again.
#[test]
fn a_small_aligned_function_is_aligned_for_every_crate_that_uses_it() {
    let small = freestanding::library(
        "small",
        "#[linkage::linkage(align = 256)] pub fn one() -> u8 { 1 }",
    );
    let user = freestanding::library("user", "pub static POINTER: fn() -> u8 = small::one;")
        .dependency(&small);
    let main = r#"for function in core::hint::black_box([user::POINTER, small::one]) {
        print(if function as usize % 256 == 0 { "aligned " } else { "misaligned " });
    }"#;
    let program = freestanding::program("copies", "", main)
        .dependency(&small)
        .dependency(&user);
    let build = freestanding::build(&program)
        .profile(Profile::FatLto)
        .rustflag("-Copt-level=1");
    assert_eq!(build.build().run(), "aligned aligned ");
}

#[test]
fn aligned_and_hidden_functions_run_on_microcontrollers() {
    let firmware = conformance::on_shell("aligned_code", include_str!("fixtures/aligned_code.rs"));
    for target in [Target::CortexM3, Target::CortexM0, Target::RiscV] {
        for profile in conformance::PROFILES {
            let firmware = target
                .configure(Build::new(&firmware))
                .profile(profile)
                .build();
            let expected = "offset 0 gives 12345\noffset 0 gives 54321\noffset 0 gives 15\n";
            assert_eq!(target.run(&firmware), expected, "{target:?} {profile:?}");
        }
    }
}

/// How rustc prints a naked function's section changes between releases, so its name must be only a name.
#[test]
fn an_aligned_function_in_a_section_runs_on_windows_with_no_directive_in_the_name() {
    let source = r#"
        #[linkage::linkage(section = "hot", align = 256)] fn private() -> usize { 256 }
        #[linkage::linkage(section = "hot", align = 512, unsafe, name = "exported")] fn exported() -> usize { 512 }
        fn main() {
            for function in std::hint::black_box([private, exported]) {
                print!("{} ", function as usize % function());
            }
        }"#;
    let build = Target::WindowsGnu.configure(Build::new(&Package::bin("hot", source)));
    assert_eq!(Target::WindowsGnu.run(&build.build()), "0 0 ");

    let expanded = build
        .env("RUSTC_BOOTSTRAP", "1")
        .cargo("rustc", &["--", "-Zunpretty=expanded"])
        .stdout;
    let sections = Vec::from_iter(
        expanded
            .split("link_section =")
            .skip(1)
            .filter_map(|rest| rest.split('"').nth(1)),
    );
    assert_eq!(sections.len(), 4, "{expanded}");
    assert!(
        sections
            .iter()
            .all(|name| name.starts_with("hot$") && !name.contains(['\\', ','])),
        "{sections:?}"
    );
}
