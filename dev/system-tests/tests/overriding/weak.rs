//! Overrides from Rust and from C, under each linker and profile.

#[path = "../../../../tests/weak/crates.rs"]
mod crates;

use linkage_testkit::object::{Object, ObjectSymbol};
use linkage_testkit::{Build, CBuild, Linker, Package, Profile, Toolchain};

use crate::freestanding;

fn several_crates(order: [&str; 5]) -> Build {
    let footer = freestanding::footer("report(print)");
    freestanding::build(&crates::program(order, freestanding::HEADER, &footer))
}

#[test]
fn every_use_sees_the_override_under_each_linker_profile_and_crate_order() {
    for linker in Linker::ALL {
        for profile in Profile::ALL {
            for order in crates::ORDERS {
                let program = several_crates(order)
                    .linker(linker)
                    .profile(profile)
                    .build();
                assert_eq!(
                    program.run(),
                    crates::EXPECTED,
                    "{linker:?} {profile:?} {order:?}"
                );
            }
        }
    }
}

/// What a second `.set` of a symbol means differs between versions of LLVM.
#[test]
fn fat_lto_sees_the_override_with_the_oldest_rust() {
    let build = several_crates(crates::ORDERS[0]).toolchain(Toolchain::Msrv);
    assert_eq!(
        build.profile(Profile::FatLto).build().run(),
        crates::EXPECTED
    );
}

/// A named function and a named static for each of the three outcomes.
pub fn named_defaults() -> Package {
    let items = ["kept", "for_c", "for_rust"].map(|name| {
        format!(
            r#"pub mod {name} {{
                #[linkage::linkage(weak, unsafe, name = "{name}_function")]
                pub extern "C" fn function() -> u8 {{ b'd' }}
                #[linkage::linkage(weak, unsafe, name = "{name}_value")]
                pub static VALUE: u8 = b'd';
            }}"#
        )
    });
    freestanding::library("named_defaults", &items.concat())
}

pub const RUST_OVERRIDES: &str = r#"
    #[linkage::overrides(named_defaults::for_rust::function)]
    extern "C" fn function() -> u8 { b'r' }
    #[linkage::overrides(named_defaults::for_rust::VALUE)]
    static VALUE: u8 = b'r';
"#;

#[test]
fn c_calls_and_overrides_named_defaults() {
    let c = CBuild::new(include_str!("fixtures/named_defaults.c"))
        .arg("-fPIC")
        .object();
    let items =
        r#"use {named_defaults::*, sibling as _}; unsafe extern "C" { safe fn print_from_c(); }"#;
    let main = "for letter in [kept::function(), kept::VALUE, for_c::function(), for_c::VALUE,
            for_rust::function(), for_rust::VALUE] { putchar(letter.into()); }
        print_from_c()";
    let sibling = freestanding::library("sibling", RUST_OVERRIDES).dependency(&named_defaults());
    let program = freestanding::program("beside_c", items, main)
        .dependency(&named_defaults())
        .dependency(&sibling);

    for linker in Linker::ALL {
        for profile in [Profile::Dev, Profile::FatLto] {
            let program = freestanding::build(&program)
                .linker(linker)
                .profile(profile)
                .link(&c)
                .build();
            assert_eq!(
                program.run(),
                "ddccrr and from C ddccrr",
                "{linker:?} {profile:?}"
            );
        }
    }
}

#[test]
fn a_named_default_is_a_weak_symbol_and_its_override_is_not() {
    let program = freestanding::program(
        "bindings",
        RUST_OVERRIDES,
        "core::hint::black_box([
        named_defaults::kept::function(), named_defaults::kept::VALUE,
        named_defaults::for_rust::function(), named_defaults::for_rust::VALUE])",
    )
    .dependency(&named_defaults());
    for profile in [Profile::Dev, Profile::FatLto] {
        let binary = freestanding::build(&program)
            .linker(Linker::Lld)
            .profile(profile)
            .build()
            .binary();
        let file = binary.file();
        let is_weak = |name| {
            file.symbol_by_name(name)
                .expect("the symbol is in the file")
                .is_weak()
        };
        assert_eq!(
            ["kept_function", "kept_value"].map(is_weak),
            [true; 2],
            "{profile:?}"
        );
        assert_eq!(
            ["for_rust_function", "for_rust_value"].map(is_weak),
            [false; 2],
            "{profile:?}"
        );
    }
}

/// Start-up code does this. Under fat LTO the call lies between the default and the override in one file.
#[cfg(target_arch = "x86_64")]
#[test]
fn assembly_beside_the_default_sees_the_override() {
    let runtime =
        freestanding::library("runtime", include_str!("fixtures/called_from_assembly.rs"));
    let overrider = |name, hook| {
        let items = format!(
            "#[linkage::overrides(runtime::{hook})] extern \"C\" fn hook() -> u8 {{ b'o' }}"
        );
        freestanding::library(name, &items).dependency(&runtime)
    };
    let main = "for call in runtime::CALLERS { putchar(call().into()); }";
    let program = freestanding::program("from_assembly", "use {a_first as _, z_last as _};", main)
        .dependency(&runtime)
        .dependency(&overrider("a_first", "for_first"))
        .dependency(&overrider("z_last", "for_last"));
    for profile in [Profile::Dev, Profile::FatLto] {
        let program = freestanding::build(&program)
            .linker(Linker::Bfd)
            .profile(profile)
            .build();
        assert_eq!(program.run(), "oooo", "{profile:?}");
    }
}
