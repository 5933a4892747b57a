//! Firmware's descriptions are copied into notes at compile time, where types have no addresses to tell them apart.

use std::process::Command;

use linkage_testkit::{Run, linkage_tool};
use serde_json::{Value, json};

use crate::{cortex_m3, program};

/// The one entry of a set of `Element`, which `items` define.
fn dumped(items: &str, value: &str) -> Value {
    let items = format!(
        "use linkage::Describe; {items}
        #[linkage::set] static SET: linkage::Set<Element>;
        linkage::submit!(SET, {value});"
    );
    let firmware = cortex_m3(&program(&items, "")).build();
    let printed = Command::new(linkage_tool())
        .arg("dump")
        .arg(firmware.path())
        .args(["SET", "--json"])
        .succeed();
    serde_json::from_str::<Value>(&printed.stdout).unwrap()[0].take()
}

#[test]
fn types_of_one_name_stay_apart() {
    let items = "
        #[derive(Describe)] struct Key<const N: usize>(&'static [u8; N]);
        trait Has { type Mode; }
        const _: () = { #[derive(Describe)] #[repr(u8)] pub enum Mode { Off, On } impl Has for u8 { type Mode = Mode; } };
        const _: () = { #[derive(Describe)] #[repr(u8)] pub enum Mode { Read, Write } impl Has for u16 { type Mode = Mode; } };
        type Power = <u8 as Has>::Mode;
        type Access = <u16 as Has>::Mode;
        #[derive(Describe)] struct Element(Key<1>, Key<3>, Power, Access);";
    assert_eq!(
        dumped(
            items,
            "Element(Key(&[1]), Key(&[1, 2, 3]), Power::On, Access::Write)"
        ),
        json!({"0": {"0": [1]}, "1": {"0": [1, 2, 3]}, "2": "On", "3": "Write"})
    );
}

#[test]
fn an_element_of_a_thousand_types_is_described() {
    let each = |text: fn(u32) -> String| String::from_iter((0..1000).map(text));
    let items = format!(
        "{} #[derive(Describe)] struct Element({});",
        each(|number| format!(
            "#[derive(Describe)] struct Register{number} {{ low: u8, high: u16 }}"
        )),
        each(|number| format!("Register{number},"))
    );
    let value = format!(
        "Element({})",
        each(|number| format!("Register{number} {{ low: 1, high: {number} }},"))
    );
    assert_eq!(
        dumped(&items, &value)["999"],
        json!({"low": 1, "high": 999})
    );
}

#[test]
fn a_closure_in_thumb_code_shows_its_line() {
    let closure = dumped(
        "#[derive(Describe)] struct Element(fn() -> u8);",
        "Element(|| 7)",
    )["0"]
        .take();
    assert!(
        closure
            .as_str()
            .unwrap()
            .starts_with("{closure at src/main.rs:"),
        "{closure}"
    );
}
