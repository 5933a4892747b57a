//! What the host is told when a plugin disagrees about a set, or might.

use linkage_testkit::{Build, Package, Run};

use crate::loader;

/// One set, as the host and the plugin define its element `T`, and the outcome for the plugin's image.
struct Case {
    name: &'static str,
    host: &'static str,
    plugin: &'static str,
    checked: &'static str,
    /// Whether `for_each_image_unchecked` hands the entries over.
    trusted: bool,
}

const fn differs(
    name: &'static str,
    host: &'static str,
    plugin: &'static str,
    checked: &'static str,
) -> Case {
    Case {
        name,
        host,
        plugin,
        checked,
        trusted: false,
    }
}

const fn unproved(name: &'static str, both: &'static str, checked: &'static str) -> Case {
    Case {
        name,
        host: both,
        plugin: both,
        checked,
        trusted: true,
    }
}

const CASES: &[Case] = &[
    differs(
        "field_type",
        "D struct T { a: u32 }",
        "D struct T { a: f32 }",
        "the type of `T.a` is `u32` here and `f32` there",
    ),
    differs(
        "added_field",
        "D struct T { a: u8 }",
        "D struct T { a: u8, b: u8 }",
        "the list of fields of `T` is {a} here and {a, b} there",
    ),
    differs(
        "swapped_fields",
        "#[repr(C)] D struct T { a: u32, b: u32 }",
        "#[repr(C)] D struct T { b: u32, a: u32 }",
        "the offset of `T.a` is 0 here and 4 there",
    ),
    differs(
        "alignment",
        "D struct T([u8; 8]);",
        "#[repr(align(8))] D struct T([u8; 8]);",
        "the alignment of `T` is 1 here and 8 there",
    ),
    differs(
        "behind_a_reference",
        "D struct U { a: u16 } D struct T { u: &'static [U] }",
        "D struct U { a: i16 } D struct T { u: &'static [U] }",
        "the type of `T.u[_].a` is `u16` here and `i16` there",
    ),
    differs(
        "tag",
        "D enum T { A, B }",
        "D enum T { B, A }",
        "the tag of `T::A` is 0 here and 1 there",
    ),
    differs(
        "added_variant",
        "D enum T { A, B }",
        "D enum T { A, B, C }",
        "the list of variants of `T` is {A, B} here and {A, B, C} there",
    ),
    differs(
        "lifetime_of_a_parameter",
        "D struct T { f: fn(&str) }",
        "D struct T { f: fn(&'static str) }",
        "the type of `T.f` is `fn(&str)` here and `fn(&'static str)` there",
    ),
    differs(
        "inside_a_parameter",
        "D struct U(u32); D struct T { f: fn(U) }",
        "D struct U(char); D struct T { f: fn(U) }",
        "the type of `T.f(parameter 1).0` is `u32` here and `char` there",
    ),
    differs(
        "undescribed_size",
        "pub struct T(pub u32);",
        "pub struct T(pub u64);",
        "the size of `T` is 4 here and 8 there",
    ),
    differs(
        "difference_after_a_doubt",
        "D struct T { f: fn(String), a: u8 }",
        "D struct T { f: fn(String), a: bool }",
        "the type of `T.a` is `u8` here and `bool` there",
    ),
    differs(
        "calling_convention",
        "D struct U(f64); D struct T { f: fn(U) }",
        "#[repr(C)] D struct U(f64); D struct T { f: fn(U) }",
        "the `repr` of `T.f(parameter 1)` is {} here and {C} there",
    ),
    differs(
        "lifetime_of_a_field",
        "D struct U<'a>(&'a str, &'a str); D struct T { f: fn(U) }",
        "D struct U<'a>(&'static str, &'a str); D struct T { f: fn(U) }",
        "the use of lifetimes in `T.f(parameter 1)` is one way here and another there",
    ),
    unproved(
        "undescribed",
        "pub struct T(pub u32);",
        "`T` cannot be proved the same in both images, as its type does not derive `Describe`",
    ),
    unproved(
        "skipped",
        "D struct T { #[describe(skip)] a: u8 }",
        "`T` cannot be proved the same in both images, as it has a skipped field",
    ),
    unproved(
        "parameter",
        "D struct T { f: fn() -> String }",
        "`T.f(result)` cannot be proved the same",
    ),
    unproved(
        "alias",
        "type F = fn(u8); D struct T { f: F }",
        "`T.f` cannot be proved the same in both images, as its signature is generic or behind",
    ),
    unproved(
        "raw_pointer",
        "D struct T(std::sync::atomic::AtomicPtr<u8>);",
        "`*T.0` cannot be proved the same in both images, as a raw pointer's",
    ),
    Case {
        name: "moved_and_renamed_parameter",
        host: "D struct T { f: fn(a: u8), next: Option<&'static T> }",
        plugin: "pub use inner::T; mod inner { D struct T { f: fn(b: u8), next: Option<&'static T> } }",
        checked: "handed over",
        trusted: true,
    },
];

/// Sets that differ in more than their element.
const HOST_SETS: &str = "
    #[linkage::set] pub static KIND: linkage::Set<u8>;
    #[linkage::set] pub static KEY: linkage::Map<u32, u8>;
    #[linkage::set] pub static TWICE: linkage::Map<u32, u8>;
    #[linkage::set] pub static AMBIGUOUS: linkage::Set<u8>;
    #[linkage::set] pub static ABSENT: linkage::Set<u8>;";
const PLUGIN_SETS: &str = "
    #[linkage::set] pub static KIND: linkage::OrderedSet<u8>;
    #[linkage::set] pub static KEY: linkage::Map<u64, u8>;
    #[linkage::set] pub static TWICE: linkage::Map<u32, u8>;
    linkage::submit!(TWICE, 1, key = 3 + 4);
    linkage::submit!(TWICE, 2, key = 7);
    pub fn one() { #[linkage::set] static AMBIGUOUS: linkage::Set<u8>; }
    pub fn two() { #[linkage::set] static AMBIGUOUS: linkage::Set<u8>; }";

fn framework(version: &str, sets: &str, definition: impl Fn(&Case) -> &str) -> Package {
    let modules = CASES.iter().map(|case| {
        let definition = definition(case).replace("D ", "#[derive(linkage::Describe)] pub ");
        format!(
            "pub mod {} {{ {definition} #[linkage::set] pub static SET: linkage::Set<T>; }}\n",
            case.name
        )
    });
    let source = format!(
        "#![allow(dead_code)]\n{}{sets}",
        modules.collect::<String>()
    );
    Package::lib("framework", &source).version(version)
}

/// The host's lines about a plugin whose framework has `version`.
fn report(version: &str) -> Vec<String> {
    let sets = CASES.iter().map(|case| format!("{}::SET", case.name));
    let sets: Vec<_> = sets
        .chain(["KIND", "KEY", "TWICE", "AMBIGUOUS", "ABSENT"].map(String::from))
        .collect();
    let source = format!(
        r#"
        fn report<E>(set: &str, image: &linkage::Image, entries: Result<E, linkage::ImageError>) {{
            if image.path().extension().is_some() {{
                println!("{{set}}: {{}}", entries.map_or_else(|error| error.to_string(), |_| "handed over".into()));
            }}
        }}
        macro_rules! visit {{ ($($($set:ident)::+),*) => {{ $(
            let set = &framework::$($set)::+;
            let name = [$(stringify!($set)),+][0];
            set.for_each_image(|image, entries| report(name, image, entries));
            unsafe {{ set.for_each_image_unchecked(|image, entries| report("unchecked", image, entries)) }};
        )* }} }}
        fn main() {{
            let _plugin = unsafe {{ libloading::Library::new(std::env::args().nth(1).unwrap()) }}.unwrap();
            visit!({});
        }}"#,
        sets.join(", ")
    );
    let host = Build::new(&loader(
        &source,
        &framework("0.3.0", HOST_SETS, |case| case.host),
    ))
    .build();
    let plugin = Package::cdylib("plugin", "use framework as _;").dependency(&framework(
        version,
        PLUGIN_SETS,
        |case| case.plugin,
    ));
    let printed = host
        .command()
        .arg(Build::new(&plugin).build().path())
        .succeed()
        .stdout;
    printed.lines().map(String::from).collect()
}

#[test]
fn each_difference_or_doubt_is_named() {
    let lines = report("0.3.9");
    let (elements, sets) = lines.split_at(2 * CASES.len());
    for (case, pair) in CASES.iter().zip(elements.chunks(2)) {
        assert!(
            pair[0].starts_with(&format!("{}: {}", case.name, case.checked)),
            "{pair:?}"
        );
        let unchecked = if case.trusted {
            "handed over"
        } else {
            case.checked
        };
        assert_eq!(pair[1], format!("unchecked: {unchecked}"), "{}", case.name);
    }

    let sets: Vec<_> = sets.iter().step_by(2).collect();
    let [kind, key, twice, ambiguous] = sets[..] else {
        panic!("only the set that the plugin lacks goes unmentioned: {sets:#?}")
    };
    assert_eq!(
        kind,
        "KIND: the kind of set is `Set` here and `OrderedSet` there"
    );
    assert_eq!(key, "KEY: the type of `key` is `u32` here and `u64` there");
    assert!(
        twice.starts_with("TWICE: the key 7 is registered twice"),
        "{twice}"
    );
    assert_eq!(twice.matches("lib.rs:").count(), 2, "{twice}");
    assert_eq!(
        ambiguous,
        "AMBIGUOUS: the image has several sets of this path and package"
    );
}

#[test]
fn an_incompatible_release_is_named() {
    let lines = report("0.4.0");
    assert!(lines.len() > 2 * CASES.len());
    for line in lines {
        assert!(
            line.ends_with(": the set's package is at version 0.3.0 here and 0.4.0 there"),
            "{line}"
        );
    }
}
