//! A library with an item for each combination of `align`, `name`, `visibility`, `section` and `used`.
//!
//! Each item and each method's type has a module of its own, so a `dev` build gives each its own object
//! file. Every item holds or returns a marker, by which it is found in the linked file.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use linkage_testkit::object::{NameOrOrdinal, Object};
use linkage_testkit::{Artifact, Binary, Package};

pub const ALIGNMENT: u64 = 256;
const ANCHOR: &str = "symbol matrix anchor";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Static,
    StaticMut,
    Function,
    Method,
    TraitMethod,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visibility {
    Default,
    Hidden,
    Protected,
}

#[derive(Debug)]
pub struct Item {
    number: usize,
    pub kind: Kind,
    /// `None` for an item without a `name`.
    pub visibility: Option<Visibility>,
    pub aligned: bool,
    pub in_section: bool,
    pub used: bool,
}

/// Every combination that the attribute accepts.
pub fn items() -> Vec<Item> {
    use {Kind::*, Visibility::*};
    let mut items = Vec::new();
    for kind in [Static, StaticMut, Function, Method, TraitMethod] {
        for visibility in [None, Some(Default), Some(Hidden), Some(Protected)] {
            for flags in 0..8 {
                let [aligned, in_section, used] = [1, 2, 4].map(|flag| flags & flag != 0);
                let is_empty = visibility.is_none() && flags == 0;
                let is_refused = matches!(kind, Method | TraitMethod) && aligned && in_section;
                if !is_empty && !is_refused {
                    let number = items.len();
                    items.push(Item {
                        number,
                        kind,
                        visibility,
                        aligned,
                        in_section,
                        used,
                    });
                }
            }
        }
    }
    items
}

impl Item {
    pub fn symbol(&self) -> String {
        format!("matrix_item_{}", self.number)
    }

    pub fn marker(&self) -> String {
        format!("<item {:03}>", self.number)
    }

    pub fn is_code(&self) -> bool {
        !matches!(self.kind, Kind::Static | Kind::StaticMut)
    }

    /// Its section as the attribute spells it, and as the linked file does.
    fn section(&self) -> (String, String) {
        let (segment, name) = match self.kind {
            Kind::Static => ("__DATA", "my_ro"),
            Kind::StaticMut => ("__DATA", "my_rw"),
            _ => ("__TEXT", "my_code"),
        };
        if cfg!(target_vendor = "apple") {
            (format!("{segment},__{name}"), format!("__{name}"))
        } else {
            (format!(".{name}"), format!(".{name}"))
        }
    }

    fn attribute(&self) -> String {
        let name = |visibility| {
            let visibility = format!("{visibility:?}").to_lowercase();
            format!(
                "unsafe, name = {:?}, visibility = {visibility:?}",
                self.symbol()
            )
        };
        let parameters = [
            self.visibility.map(name),
            self.aligned.then(|| format!("align = {ALIGNMENT}")),
            self.in_section
                .then(|| format!("section = {:?}", self.section().0)),
            self.used.then(|| "used".to_owned()),
        ];
        let parameters: Vec<_> = parameters.into_iter().flatten().collect();
        format!("#[linkage::linkage({})]", parameters.join(", "))
    }

    fn definition(&self) -> String {
        let (number, attribute, marker) = (self.number, self.attribute(), self.marker());
        let owner = format!("crate::type_{number}::Owner");
        let body = format!("-> *const u8 {{ b{marker:?}.as_ptr() }}");
        let item = match self.kind {
            Kind::Static => format!("{attribute} pub static ITEM: [u8; 10] = *b{marker:?};"),
            Kind::StaticMut => format!("{attribute} pub static mut ITEM: [u8; 10] = *b{marker:?};"),
            Kind::Function => format!("{attribute} pub extern \"C\" fn item(_: &u8) {body}"),
            Kind::Method => format!(
                "#[linkage::linkage] impl {owner} {{ {attribute} pub extern \"C\" fn item(&self) {body} }}"
            ),
            Kind::TraitMethod => format!(
                "#[linkage::linkage] impl crate::Marked for {owner} {{ {attribute} extern \"C\" fn item(&self) {body} }}"
            ),
        };
        format!(
            "pub mod type_{number} {{ pub struct Owner(pub u8); }}\npub mod item_{number} {{ {item} }}\n"
        )
    }

    /// An expression for its address, which goes by its symbol if it has a `name`.
    fn address(&self) -> String {
        let (number, symbol) = (self.number, self.symbol());
        match (self.visibility, self.kind) {
            (Some(_), Kind::Static | Kind::StaticMut) => {
                format!("{{ unsafe extern \"C\" {{ static {symbol}: u8; }} &raw const {symbol} }}")
            }
            (Some(_), _) => format!(
                "{{ unsafe extern \"C\" {{ fn {symbol}(_: &u8) -> *const u8; }} {symbol} as _ }}"
            ),
            (None, Kind::Static | Kind::StaticMut) => {
                format!("(&raw const items::item_{number}::ITEM).cast()")
            }
            (None, Kind::Function) => format!("items::item_{number}::item as _"),
            (None, Kind::Method) => format!("items::type_{number}::Owner::item as _"),
            (None, Kind::TraitMethod) => {
                format!("<items::type_{number}::Owner as items::Marked>::item as _")
            }
        }
    }
}

/// A function `addresses` that lists each named item, or each of the others.
fn address_table(named: bool) -> String {
    let mut rows = String::new();
    for item in items()
        .iter()
        .filter(|item| item.visibility.is_some() == named)
    {
        writeln!(
            rows,
            "({}, {}, {}),",
            item.number,
            item.is_code(),
            item.address()
        )
        .unwrap();
    }
    format!("pub fn addresses() -> Vec<(usize, bool, *const u8)> {{ vec![{rows}] }}\n")
}

/// It knows the named items only by symbol. As their crate depends on it, it follows them on the linker's
/// command line, which is the order in which an archive's members get left out.
fn by_name() -> Package {
    Package::lib("by_name", &address_table(true)).without_linkage()
}

fn library() -> Package {
    let definitions: String = items().iter().map(Item::definition).collect();
    let source = format!(
        "#![deny(warnings)]\nuse by_name as _;\npub trait Marked {{ extern \"C\" fn item(&self) -> *const u8; }}\n{definitions}"
    );
    Package::lib("items", &source).dependency(&by_name())
}

/// A program that prints each item's marker and place.
pub fn program() -> Package {
    let source =
        include_str!("print_items.rs").replace("ANCHOR_TEXT", ANCHOR) + &address_table(false);
    Package::bin("symbol_matrix", &source)
        .dependency(&library())
        .dependency(&by_name())
}

/// A shared library that refers to no item.
pub fn shared_library() -> Package {
    Package::cdylib("symbol_matrix_shared", "use items as _;").dependency(&library())
}

/// Checks each item of [`program`], in memory and in the file.
#[track_caller]
pub fn assert_items_are_as_requested(program: &Artifact, build: &str) {
    let (binary, output) = (program.binary(), program.run());
    let sections = binary.sections();
    let anchor = sections.iter().find_map(|section| {
        let offset = section
            .bytes
            .windows(ANCHOR.len())
            .position(|bytes| bytes == ANCHOR.as_bytes())?;
        Some(section.addresses.start + offset as u64)
    });
    let anchor = anchor.expect("the anchor is in the file");
    let printed: BTreeMap<usize, Vec<&str>> = output
        .lines()
        .map(|line| line.split(',').collect::<Vec<_>>())
        .map(|fields| (fields[0].parse().unwrap(), fields))
        .collect();

    for item in items() {
        let [_, marker, in_memory, from_anchor] = printed[&item.number][..] else {
            panic!("unexpected output: {output}");
        };
        let in_file = anchor.wrapping_add_signed(from_anchor.parse().unwrap());
        assert_eq!(marker, item.marker(), "{build}: {item:?}");
        if item.aligned {
            assert_eq!(
                in_memory.parse::<u64>().unwrap() % ALIGNMENT,
                0,
                "{build}: {item:?}"
            );
            assert_eq!(in_file % ALIGNMENT, 0, "{build}: {item:?}");
        }
        let section = sections
            .iter()
            .find(|section| section.name == item.section().1);
        let is_inside = section
            .expect("the section is in the file")
            .addresses
            .contains(&in_file);
        assert_eq!(is_inside, item.in_section, "{build}: {item:?}");
    }
}

/// Checks that [`shared_library`] exports each name that is not hidden, and holds each `used` item.
#[track_caller]
pub fn assert_exports_and_keeps(library: &Binary, build: &str) {
    let file = library.file();
    let prefix = if cfg!(target_vendor = "apple") {
        "_"
    } else {
        ""
    };
    let exported: BTreeSet<_> = (file.exports().expect("read the exports"))
        .filter_map(|export| match export.expect("a valid export").name() {
            NameOrOrdinal::Name(name) => Some(String::from_utf8_lossy(name).into_owned()),
            NameOrOrdinal::Ordinal(_) => None,
        })
        .filter(|name| name.contains("matrix_item_") || name.contains("linkage"))
        .collect();
    let expected: BTreeSet<_> = (items().iter())
        .filter(|item| {
            item.visibility
                .is_some_and(|visibility| visibility != Visibility::Hidden)
        })
        .map(|item| format!("{prefix}{}", item.symbol()))
        .collect();
    assert_eq!(exported, expected, "{build}");

    let markers = markers_in(library);
    for item in items().iter().filter(|item| item.used) {
        assert!(markers.contains(&item.marker()), "{build}: {item:?}");
    }
}

/// The markers of the items that are still in the file.
pub fn markers_in(binary: &Binary) -> BTreeSet<String> {
    let loaded = binary
        .sections()
        .into_iter()
        .filter(|section| section.addresses.start != 0);
    let bytes: Vec<u8> = loaded.flat_map(|section| section.bytes).collect();
    let markers = bytes.windows(10).filter(|text| text.starts_with(b"<item "));
    markers
        .map(|text| String::from_utf8_lossy(text).into_owned())
        .collect()
}
