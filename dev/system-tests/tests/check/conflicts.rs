//! What a link normally refuses, where it did not.

use std::process::Command;

use linkage_testkit::targets::Target;
use linkage_testkit::{Build, CBuild, Package, Run, linkage_tool};

use crate::support::{assert_clean, check, findings};

const FRAMEWORK: &str = r#"
    #[linkage::set] pub static NUMBERS: linkage::Set<u32>;
    #[linkage::set(per_image)] pub static OWN: linkage::Set<u32>;
    #[linkage::set(unsafe, section = "shared_with_c")] pub static SHARED: linkage::Set<u32>;
    #[linkage::linkage(weak)] pub fn answer() -> u8 { 0 }
    pub fn report() { println!("{} {} {}", NUMBERS.len(), SHARED.len(), answer()) }
"#;

#[test]
fn two_overrides_are_a_finding_and_list_names_both() {
    let framework = Package::lib("framework", FRAMEWORK);
    let tuning = |name| {
        Package::lib(
            name,
            "#[linkage::overrides(framework::answer)] fn mine() -> u8 { 1 }",
        )
        .dependency(&framework)
    };
    let app = Package::bin(
        "app",
        "use {first as _, second as _}; fn main() { framework::report() }",
    )
    .dependency(&framework)
    .dependency(&tuning("first"))
    .dependency(&tuning("second"));
    let build = Build::new(&app).link_arg("-Wl,--allow-multiple-definition");
    let program = build.build();

    let expected = "framework::answer has several overrides, and the linker took one of them:\noverride first::mine\noverride second::mine";
    assert_eq!(findings(&check(&program, &[])), expected);
    assert_eq!(
        findings(&build.through(linkage_tool(), &["check", "--"])),
        expected
    );
    let listed = Command::new(linkage_tool())
        .arg("list")
        .arg(program.path())
        .succeed()
        .stdout;
    assert!(
        listed.contains("one of first::mine and second::mine, which conflict"),
        "{listed}"
    );
}

fn beside_dylib(items: &str) -> Package {
    Package::bin(
        "app",
        &format!("{items} fn main() {{ framework::report() }}"),
    )
    .dependency(&Package::dylib("framework", FRAMEWORK))
}

#[test]
fn without_an_assembler_nothing_else_notices_what_crosses_a_dylib() {
    let items = "linkage::submit!(framework::NUMBERS, 1); linkage::submit!(framework::NUMBERS, 2);
        #[linkage::overrides(framework::answer)] fn mine() -> u8 { 1 }";
    let program = Target::PowerPcLinux
        .configure(Build::new(&beside_dylib(items)))
        .build();
    let finished = check(&program, &[]);
    let found = findings(&finished);
    assert!(
        found.starts_with("missing from `app`\n2 entries of the set in the section linkage_"),
        "{finished}"
    );
    assert!(
        found.ends_with("\noverride app::mine") && finished.stdout.contains("Rust dylib"),
        "{finished}"
    );
}

#[test]
fn nor_does_anything_notice_an_entry_in_c() {
    let entry = CBuild::new(r#"static const unsigned from_c __attribute__((used, retain, section("shared_with_c"))) = 1;"#).object();
    let script = format!(
        "fn main() {{ println!(\"cargo::rustc-link-arg-bins={}\") }}",
        entry.path().display()
    );
    let framework = Package::lib(
        "framework",
        &format!("{FRAMEWORK} linkage::submit!(SHARED, 0);"),
    );
    let bundle = Package::dylib("bundle", "pub use framework::*;").dependency(&framework);
    let app = Package::bin(
        "app",
        "linkage::submit!(bundle::OWN, 1); fn main() { bundle::report() }",
    )
    .dependency(&bundle);
    let check = |app: &Package| {
        Build::new(app)
            .rustflag("-Cprefer-dynamic")
            .through(linkage_tool(), &["check", "--"])
    };

    assert_clean(&check(&app));
    let finished = check(&app.file("build.rs", &script));
    assert!(
        findings(&finished).starts_with("missing from `from_c`\n1 entry of framework::SHARED"),
        "{finished}"
    );
}
