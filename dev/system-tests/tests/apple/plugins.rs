//! A program that opens and closes a shared library.

use linkage_testkit::apple::{Cpu, Link, Objects};
use linkage_testkit::{Build, Package};

use crate::freestanding;

const FRAMEWORK: &str = "#[linkage::set] pub static NUMBERS: linkage::Set<u32>;";

/// Without `std`, whose thread-locals would keep dyld from ever unloading it.
fn plugin(framework: &Package) -> Build {
    let items = r#"#![no_std]
        linkage::submit!(framework::NUMBERS, 20);
        #[linkage::init(unsafe)] fn start() { print("plugin starts\n") }
        #[linkage::fini(unsafe)] fn stop() { print("plugin stops\n") }
    "#;
    let source = [items, &freestanding::footer("")].concat();
    freestanding::build(&Package::cdylib("plugin", &source).dependency(framework))
}

fn host(framework: &Package) -> Build {
    let host = Package::bin("host", include_str!("fixtures/host.rs"));
    Build::new(&host.linkage_feature("std").dependency(framework))
}

#[test]
fn a_plugin_is_unloaded_unless_its_entries_were_handed_over() {
    let expected = "\
        plugin starts\nplugin stops\nclosed\n\
        plugin starts\nclosed after a visit\n[[10], [20]]\n\
        plugin stops\n";
    let framework = freestanding::library("framework", FRAMEWORK);
    for cpu in Cpu::ALL {
        let [host, plugin] = [host, plugin].map(|build| Objects::build(cpu, build(&framework)));
        for link in Link::ALL {
            let output = cpu.run(&host.link(link), &[&plugin.link(link)]);
            assert_eq!(output, expected, "{cpu:?} {link:?}");
        }
    }
}
