//! A host of today reads a plugin that the first release built.

use std::fs;

use linkage_testkit::{Build, Package, Run, repository};

use crate::loader;

/// It goes beside the plugin's own declarations, whose fields are private.
const VISITOR: &str = r#"
    extern crate std;
    pub fn visit() {
        STAGES.for_each_image(|_, stages| std::println!("{:?}", stages.unwrap().iter().map(|stage| stage.0).collect::<std::string::String>()));
        COMMANDS.for_each_image(|_, commands| std::println!("{}", commands.unwrap()["halt"].help));
        RINGS.for_each_image(|_, rings| std::println!("{}", rings.unwrap()[&(1 << 40)].1.0));
        HOOKS.for_each_image(|_, hooks| std::println!("{}", hooks.unwrap()[0]()));
        EMPTY.for_each_image(|_, numbers| std::println!("{:?}", numbers.unwrap()));
    }"#;

#[test]
fn a_plugin_of_format_version_1_is_handed_over() {
    let fixtures = repository().join("inspect/tests/fixtures/v1");
    let source = fs::read_to_string(fixtures.join("sample/sample.rs")).unwrap();
    let (declarations, _) = source.split_once("#[panic_handler]").unwrap();
    let sample = Package::lib(
        "sample",
        &(declarations.replace("#![no_main]", "") + VISITOR),
    )
    .version("1.2.3")
    .linkage_feature("std");
    let main = "fn main() {
        let _plugin = unsafe { libloading::Library::new(std::env::args().nth(1).unwrap()) }.unwrap();
        sample::visit()
    }";
    let host = Build::new(&loader(main, &sample)).build();
    for plugin in ["x86_64-rela.so", "x86_64-relr.so"] {
        // Each line comes once for the host, and once for the plugin.
        assert_eq!(
            host.command().arg(fixtures.join(plugin)).succeed().stdout,
            "\"acé\"\n\"acé\"\n止める\n止める\n1\n1\n42\n42\n[]\n[]\n",
            "{plugin}"
        );
    }
}
