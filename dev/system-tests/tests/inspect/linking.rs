//! What particular linkers, and C, do to a program.

use linkage_testkit::targets::Target;
use linkage_testkit::{Build, CBuild, Linker, Package, Run};
use serde_json::{Value, json};

use crate::support::{json, linkage, objcopy};

#[test]
fn a_section_that_mold_split_is_read_in_the_programs_order() {
    let source = r#"
        #[linkage::set]
        static NAMES: linkage::Set<Option<&str>>;
        linkage::submit!(NAMES, Some("a"));
        linkage::submit!(NAMES, None);
        linkage::submit!(NAMES, Some("b"));
        linkage::submit!(NAMES, None);
        fn main() { NAMES.iter().for_each(|name| println!("{name:?}")) }
    "#;
    let program = Build::new(&Package::bin("split", source))
        .linker(Linker::Mold)
        .build();
    assert_eq!(program.run().lines().count(), 4);
    let table = linkage("dump", &program, &["NAMES"]).succeed().stdout;
    let values = table
        .lines()
        .skip(1)
        .filter_map(|row| row.split(' ').next());
    assert_eq!(
        Vec::from_iter(values),
        Vec::from_iter(program.run().lines())
    );
}

#[test]
fn a_default_that_c_replaced_is_not_called_the_default() {
    let source = r#"
        #[linkage::linkage(weak, unsafe, name = "replaced")]
        extern "C" fn replaced() -> u32 { 1 }
        #[linkage::linkage(weak, unsafe, name = "kept")]
        extern "C" fn kept() -> u32 { 2 }
        fn main() { println!("{} {}", replaced(), kept()) }
    "#;
    let object = CBuild::new("unsigned replaced(void) { return 10; }").object();
    let program = Build::new(&Package::bin("defaults", source))
        .link(&object)
        .build();
    assert_eq!(program.run(), "10 2\n");

    let definitions = |file| {
        let list = json("list", file, &[]);
        Value::from_iter(
            list["weak"]
                .as_array()
                .unwrap()
                .iter()
                .map(|each| json!([each["symbol"], each["definition"]])),
        )
    };
    let stripped = objcopy(&program, "--strip-all");
    assert_eq!(
        definitions(&program),
        json!([["kept", "default"], ["replaced", "foreign"]])
    );
    assert_eq!(
        definitions(&stripped),
        json!([["kept", "unknown"], ["replaced", "unknown"]])
    );
}

#[test]
fn a_variable_of_another_image_is_named_and_not_read_as_zero() {
    let source = r#"
        unsafe extern "C" { safe static opterr: i32; }
        #[linkage::set]
        static FLAGS: linkage::Set<&i32>;
        linkage::submit!(FLAGS, &opterr);
        fn main() { println!("{} {opterr}", FLAGS[0]) }
    "#;
    let build = Build::new(&Package::bin("importer", source));
    for program in [build.build(), build.non_pie().build()] {
        assert_eq!(program.run(), "1 1\n");
        assert_eq!(json("dump", &program, &["FLAGS"]), json!(["opterr"]));
    }
}

#[test]
fn a_section_that_c_left_ragged_is_refused() {
    let source = r#"
        #[linkage::set(unsafe, section = "numbers")]
        static NUMBERS: linkage::Set<u32>;
        fn main() { println!("{}", NUMBERS.len()) }
    "#;
    let object = CBuild::new(
        r#"__attribute__((used, retain, section("numbers"))) const char odd[6] = {1};"#,
    )
    .object();
    let program = Build::new(&Package::bin("ragged", source))
        .link(&object)
        .build();
    let complaint = "C must give its entries the size and alignment of the Rust type";
    assert!(program.command().fail().stderr.contains(complaint));
    assert!(
        linkage("dump", &program, &["NUMBERS"])
            .fail()
            .stderr
            .contains(complaint)
    );
    assert!(
        linkage("list", &program, &[])
            .succeed()
            .stderr
            .contains(complaint)
    );
}

#[test]
fn packed_android_relocations_are_refused_by_name() {
    let source = "#![no_std]
        #[linkage::set] static NAMES: linkage::Set<&str>;
        #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }";
    let build = Target::Android.configure(Build::new(&Package::cdylib("packed", source)));
    let library = build.link_arg("--pack-dyn-relocs=android").build();
    let refused = linkage("list", &library, &[]).fail();
    assert!(
        refused
            .stderr
            .contains("Android's packed relocations cannot be read"),
        "{refused}"
    );
}
