//! What a macOS program holds, read by following its pointers. The `apple` tests run it.

use std::mem::offset_of;
use std::ops::Range;

use linkage::format::{self, Descriptor, Kind, Origin, Routine, Source};
use linkage_testkit::object::{Object, ObjectSection, SectionKind};
use linkage_testkit::targets::{Target, conformance};
use linkage_testkit::{Binary, Symbol};

use crate::matrix::{PROFILES, assert_holds};

#[test]
fn aarch64_macos() {
    inspect(Target::Aarch64MacOs);
}

#[test]
fn x86_64_macos() {
    inspect(Target::X86_64MacOs);
}

fn inspect(target: Target) {
    for profile in PROFILES {
        let image = Image::new(conformance::build(target, profile).binary());
        check_bounds(&image);
        check_entries(&image);
        check_routines(&image);
        check_constructors(&image);
        check_overrides(&image);
        assert_holds(&image.binary, &conformance::USED_ITEMS, profile);
    }
}

/// Each set spans exactly one section, which holds exactly its entries.
fn check_bounds(image: &Image) {
    for expected in conformance::expected().sets() {
        let set = image.set(&expected.path);
        // A type's registry has no section of its own.
        if set.path == "framework::collections::Flag" {
            assert_eq!(set.bounds, 0..0);
            continue;
        }
        assert_eq!(
            set.bounds.end - set.bounds.start,
            expected.entries.len() as u64 * set.stride,
            "{}",
            set.path
        );
        if expected.entries.is_empty() {
            continue;
        }
        assert!(set.bounds.start.is_multiple_of(set.align), "{}", set.path);
        let file = image.binary.file();
        let section = file
            .sections()
            .find(|section| (section.address()..section.address() + section.size()) == set.bounds)
            .unwrap_or_else(|| panic!("no section has the bounds of {}", set.path));
        assert_eq!(section.segment_name(), Ok(Some("__DATA")));
    }
}

fn check_entries(image: &Image) {
    let sorted_entries = |path| {
        let set = image.set(path);
        let mut entries: Vec<_> = set
            .entries()
            .map(|entry| image.bytes(entry, set.stride))
            .collect();
        entries.sort();
        entries
    };
    assert_eq!(
        sorted_entries("framework::sets::COLOURS"),
        [[0, 0, 0], [1, 2, 3], [4, 5, 6]]
    );
    assert_eq!(sorted_entries("storage::sets::LIMITS"), [[1], [2], [3]]);
    assert_eq!(
        sorted_entries("app::sets::LIMITS"),
        [[8, 7, 6, 5, 4, 3, 2, 1]]
    );
    assert_eq!(
        sorted_entries("framework::sets::NAME_LONGER_THAN_A_SECTION_NAME_BYTES"),
        [[0], [7], [7], [7], [255]]
    );

    let hooks = image.set("framework::sets::HOOKS");
    assert_eq!(hooks.entries().count(), 2);
    for name in ["storage::sets::double", "network::sets::add_hundred"] {
        assert!(
            hooks
                .entries()
                .any(|entry| image.is_function(image.word(entry), name)),
            "{name}"
        );
    }
}

/// The dispatcher's tables hold every function with its priority.
fn check_routines(image: &Image) {
    for (kind, expected) in [(Kind::Init, INIT_FUNCTIONS), (Kind::Fini, FINI_FUNCTIONS)] {
        let table = image
            .sets
            .iter()
            .find(|set| set.kind == kind)
            .expect("a table of functions");
        assert_eq!(table.entries().count(), expected.len(), "{kind:?}");
        for &(name, priority) in expected {
            let record = table
                .entries()
                .find(|record| image.path_of(record + table.origin_offset) == name);
            let record = record.unwrap_or_else(|| panic!("{name} is not in the {kind:?} table"));
            let routine = image.word(record + table.value_offset);
            let function = image.word(routine + offset_of!(Routine, function) as u64);
            // The optimiser may have merged it with the function that calls it. A static has a closure.
            let names = ["lifecycle", "FnOnce::call_once"];
            assert!(
                names.iter().any(|part| image.is_function(function, part)),
                "{name}"
            );
            assert_eq!(
                image.bytes(record + table.key_offset, 4),
                priority.to_le_bytes(),
                "{name}"
            );
        }
    }
}

/// dyld calls one pointer for each function: to run the dispatcher, or to have it run at exit. Each of the
/// four crates has one more, as it submits values.
fn check_constructors(image: &Image) {
    let pointers = image
        .binary
        .section("__mod_init_func")
        .expect("constructors")
        .addresses;
    let targets: Vec<_> = pointers
        .step_by(8)
        .map(|pointer| image.word(pointer))
        .collect();
    assert_eq!(
        targets.len(),
        INIT_FUNCTIONS.len() + FINI_FUNCTIONS.len() + 4
    );
    let code = image.binary.section("__text").expect("code");
    assert_eq!(code.kind, SectionKind::Text);
    for target in targets {
        let is_ours = [
            "linkage::routines::loaded::init::trigger",
            "lifecycle",
            "collections",
        ]
        .iter()
        .any(|name| image.is_function(target, name));
        assert!(code.addresses.contains(&target) && is_ours, "{target:#x}");
    }
    assert!(image.binary.contains(b"___cxa_atexit\0"));
}

fn check_overrides(image: &Image) {
    let address = |weak: &str| {
        let symbol = image
            .symbols
            .iter()
            .find(|symbol| symbol.name.starts_with("_linkage_") && symbol.name.ends_with(weak));
        symbol
            .unwrap_or_else(|| panic!("{weak} has no symbol"))
            .address
    };
    assert!(image.is_function(address("for_storage"), "storage::overrides::bytes_in"));
    assert!(image.is_function(address("for_app"), "app::overrides::greeting"));
    // Its default has the same code as that of `for_app`, and must not be replaced along with it.
    assert!(image.is_function(address("for_nobody"), "framework::defaults"));
    assert_ne!(address("for_nobody"), address("for_app"));
    assert_eq!(
        image.bytes(address("FOR_NETWORK"), 4),
        115_200_u32.to_le_bytes()
    );
    assert_eq!(image.bytes(address("FOR_NOBODY"), 4), 3_u32.to_le_bytes());
}

const INIT_FUNCTIONS: &[(&str, i32)] = &[
    ("network::lifecycle::earliest", 101),
    ("framework::lifecycle::start_log", 200),
    ("network::lifecycle::link_up", 300),
    ("app::lifecycle::configure", 500),
    ("storage::lifecycle::mount", 1000),
    ("storage::lifecycle::four_digits", 9000),
    ("framework::lifecycle::five_digits", 10000),
    ("app::lifecycle::ready", 65535),
    ("framework::lifecycle::upper", 65535),
    ("framework::lifecycle::lower", 65535),
    ("network::lifecycle::listen", 65535),
    ("storage::lifecycle::sync", 65535),
    ("app::lifecycle::TABLE", 65536),
];

const FINI_FUNCTIONS: &[(&str, i32)] = &[
    ("app::lifecycle::earliest", 65536),
    ("storage::lifecycle::sync", 65535),
    ("framework::lifecycle::stop", 65535),
    ("app::lifecycle::goodbye", 65535),
    ("storage::lifecycle::unmount", 1000),
    ("network::lifecycle::link_down", 300),
    ("framework::lifecycle::flush_log", 200),
    ("app::lifecycle::latest", 101),
];

/// A 64-bit little-endian file, like this machine's. lld leaves its pointers as plain addresses.
struct Image {
    binary: Binary,
    symbols: Vec<Symbol>,
    sets: Vec<Set>,
}

/// What a descriptor says.
struct Set {
    path: String,
    kind: Kind,
    bounds: Range<u64>,
    stride: u64,
    align: u64,
    key_offset: u64,
    value_offset: u64,
    origin_offset: u64,
}

impl Set {
    fn entries(&self) -> impl Iterator<Item = u64> {
        self.bounds.clone().step_by(self.stride as usize)
    }
}

impl Image {
    fn new(binary: Binary) -> Self {
        let mut image = Self {
            symbols: binary.symbols(),
            binary,
            sets: Vec::new(),
        };
        for section in image.binary.sections() {
            let heads = section
                .bytes
                .windows(format::MAGIC.len())
                .zip(section.addresses);
            for (_, address) in heads.filter(|(head, _)| *head == format::MAGIC) {
                image.sets.push(image.descriptor(address));
            }
        }
        image
    }

    fn descriptor(&self, address: u64) -> Set {
        macro_rules! field {
            ($($field:tt)*) => { self.word(address + offset_of!(Descriptor, $($field)*) as u64) };
        }
        assert_eq!(field!(this), address);
        let kind = Kind::from_number(field!(kind)).expect("a kind of set");
        let path = self.bytes(field!(path.start), field!(path.len));
        let (stride, align) = match kind {
            Kind::Set => (field!(element_size), field!(element_align)),
            _ => (field!(record.size), 8),
        };
        Set {
            path: String::from_utf8_lossy(path).into_owned(),
            kind,
            bounds: field!(bounds.start)..field!(bounds.stop),
            stride,
            align,
            key_offset: field!(record.key),
            value_offset: field!(record.value),
            origin_offset: field!(record.origin),
        }
    }

    fn set(&self, path: &str) -> &Set {
        let set = self.sets.iter().find(|set| set.path == path);
        set.unwrap_or_else(|| panic!("{path} has no descriptor"))
    }

    /// The path of the item that the `Origin` at `address` describes.
    fn path_of(&self, address: u64) -> String {
        let text = self.word(address + offset_of!(Origin, text) as u64);
        let len = self.word(address + offset_of!(Origin, text_len) as u64) as u32;
        let source = Source::new(self.bytes(text, len.into()), 0, 0, 0);
        [source.module, source.name]
            .map(String::from_utf8_lossy)
            .join("::")
    }

    fn bytes(&self, address: u64, size: u64) -> &[u8] {
        if size == 0 {
            return &[];
        }
        self.binary
            .bytes_at(address, size)
            .expect("an address in the file")
    }

    fn word(&self, address: u64) -> u64 {
        u64::from_le_bytes(self.bytes(address, 8).try_into().expect("eight bytes"))
    }

    /// Whether a symbol at `address` has the mangled form of `path` in its name.
    fn is_function(&self, address: u64, path: &str) -> bool {
        let mangled: String = path
            .split("::")
            .map(|part| format!("{}{part}", part.len()))
            .collect();
        self.symbols
            .iter()
            .any(|symbol| symbol.address == address && symbol.name.contains(&mangled))
    }
}
