//! Where sets land: under stock linker scripts, and under a vendor's own.

use std::fs;
use std::process::Command;

use linkage_testkit::object::{Object, ObjectSymbol};
use linkage_testkit::targets::{Report, Target, conformance};
use linkage_testkit::{Artifact, Build, Package, Profile, Run, linkage_tool, repository};

use crate::{cortex_m3, every_way, program, with_gnu_ld};

const DRIVERS: &str = r#"#![no_std]
    #[linkage::set] pub static BYTES: linkage::Set<u8>;
    #[linkage::set] pub static STAGES: linkage::OrderedSet<&str>;
    pub struct Flag(pub &'static str);
    linkage::collect!(Flag);
    linkage::submit!(BYTES, 5);
    linkage::submit!(STAGES, "early");
    linkage::submit!(Flag("quiet"));
    #[linkage::init(unsafe)] pub fn start() {}
    #[linkage::linkage(weak)] pub fn name() -> &'static str { "default" }"#;

fn on_vendor_script(line: &str) -> Build {
    let script = include_str!("fixtures/vendor.x").replace("OUR_LINE", line);
    let package = Package::bin("vendor", include_str!("fixtures/vendor.rs"))
        .dependency(&Package::lib("drivers", DRIVERS))
        .manifest("semihosting = { version = '0.1.25', features = ['panic-handler', 'stdio'] }")
        .file("link.x", &script);
    cortex_m3(&package)
}

#[test]
fn the_line_in_the_manual_places_every_section() {
    let manual = fs::read_to_string(repository().join("docs/firmware.md")).unwrap();
    let line = manual
        .lines()
        .find(|line| line.starts_with(".linkage :"))
        .expect("the manual has the line");
    for build in every_way(&on_vendor_script(line).link_arg("--orphan-handling=error")) {
        let firmware = build.build();
        assert_eq!(
            Target::CortexM3.run(&firmware),
            "start\n2 [] {22: \"ssh\"} [5, 5] [\"early\", \"late\"]\n2 ours\n",
            "{build:?}"
        );
        let tool = |arguments: &[&str]| {
            Command::new(linkage_tool())
                .arg(arguments[0])
                .arg(firmware.path())
                .args(&arguments[1..])
                .succeed()
                .stdout
        };
        assert_eq!(
            tool(&["dump", "BYTES", "--json"]).replace(char::is_whitespace, ""),
            "[5,5]"
        );
        let list = tool(&["list"]);
        assert!(
            list.contains("drivers::start") && list.contains("vendor::name"),
            "{list}"
        );
    }
}

#[test]
fn a_script_that_takes_them_unsorted_fails_the_link() {
    for build in every_way(&on_vendor_script(
        ".linkage : { KEEP(*(linkage_*)) } > FLASH",
    )) {
        let error = build.build_error();
        assert!(
            error.contains("__start_linkage_sections_are_sorted"),
            "{error}"
        );
    }
}

/// A bootloader checks the image up to the end of `.data`'s, and on Armv8-M the veneers follow that.
fn assert_before_the_image_of_data(firmware: &Artifact, least_sections: usize) {
    let binary = firmware.binary();
    let file = binary.file();
    let data = file
        .symbol_by_name("__sidata")
        .expect("the script names it")
        .address();
    let mut ours = binary.sections();
    ours.retain(|section| section.name.starts_with("linkage_") && !section.bytes.is_empty());
    assert!(ours.len() >= least_sections, "{:?}", firmware.path());
    for section in ours {
        assert!(
            section.addresses.end <= data,
            "{} of {:?}",
            section.name,
            firmware.path()
        );
    }
}

#[test]
fn under_a_stock_script_sets_lie_before_the_image_of_data() {
    let conformance = |target: Target| {
        target
            .configure(Build::of_folder("dev/conformance/app"))
            .profile(Profile::FatLto)
    };
    for (target, build) in [
        (Target::CortexM3, conformance(Target::CortexM3)),
        (Target::CortexM3, with_gnu_ld(conformance(Target::CortexM3))),
        (Target::RiscV, conformance(Target::RiscV)),
    ] {
        let firmware = build.build();
        assert_eq!(
            Report::parse(&target.run(&firmware)),
            conformance::expected(),
            "{build:?}"
        );
        assert_before_the_image_of_data(&firmware, 6);
    }
}

/// lld puts a section that the script does not name after the last that looks like it.
#[test]
fn nothing_in_ram_or_among_the_veneers_draws_the_sets_there() {
    let items = r#"
        #[linkage::set] static BYTES: linkage::Set<u8>;
        linkage::submit!(BYTES, 5);
        #[linkage::linkage(ram, used)] static CONSTANT: u8 = 1;
        #[linkage::linkage(section = ".fast", used)] fn fast() {}"#;
    let veneer =
        r#"#[linkage::linkage(unsafe, section = ".gnu.sgstubs.own", used)] fn veneer() {}"#;
    let fast = "SECTIONS { .fast : { *(.fast .fast.*) } > RAM AT > FLASH } INSERT AFTER .uninit;";
    for more in ["", veneer] {
        let package =
            program(&format!("{items} {more}"), r#"println!("{BYTES:?}")"#).file("fast.x", fast);
        let firmware = cortex_m3(&package)
            .link_arg("-Tfast.x")
            .profile(Profile::FatLto)
            .build();
        assert_eq!(Target::CortexM3.run(&firmware), "[5]\n");
        assert_before_the_image_of_data(&firmware, 1);
    }
}
