//! What the host is told when a plugin disagrees about a set, or might.

use linkage_testkit::{Build, Package, Run};

use crate::loader;

/// One set, as the host and the plugin define its element, and the outcome for the plugin's image. The
/// element is `T`, or what follows the word `SET`.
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

/// Two definitions that differ only in lifetimes which no description shows.
const fn hidden(name: &'static str, host: &'static str, plugin: &'static str) -> Case {
    Case {
        name,
        host,
        plugin,
        checked: "may hide a lifetime",
        trusted: true,
    }
}

const fn proved(name: &'static str, both: &'static str) -> Case {
    unproved(name, both, "handed over")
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
    hidden(
        "lifetime_in_an_alias",
        "type A<'a> = &'a str; D struct T(fn(A));",
        "type A<'a> = &'static str; D struct T(fn(A));",
    ),
    hidden(
        "lifetime_in_the_element_itself",
        "type A<'a> = &'a str; SET fn(A)",
        "type A<'a> = &'static str; SET fn(A)",
    ),
    hidden(
        "lifetime_in_a_result",
        "type A<'a> = &'static str; D struct T(fn(&u8) -> A);",
        "type A<'a> = &'a str; D struct T(fn(&u8) -> A);",
    ),
    hidden(
        "lifetime_in_an_associated_type",
        "pub trait A<'a> { type B; } impl<'a> A<'a> for u8 { type B = &'a str; }
         D struct T(for<'a> fn(<u8 as A<'a>>::B));",
        "pub trait A<'a> { type B; } impl<'a> A<'a> for u8 { type B = &'static str; }
         D struct T(for<'a> fn(<u8 as A<'a>>::B));",
    ),
    hidden(
        "lifetime_in_a_macro",
        "macro_rules! a { () => { &str } } D struct T(fn(a!()));",
        "macro_rules! a { () => { &'static str } } D struct T(fn(a!()));",
    ),
    hidden(
        "alias_named_like_its_struct",
        "D struct U<'a>(&'a str); D struct T(fn(U));",
        "mod m { D struct U<'a>(&'a str); } type U = m::U<'static>; D struct T(fn(U));",
    ),
    hidden(
        "alias_named_option",
        "D struct T(fn(Option<&str>));",
        "pub trait A { type B; } impl A for &str { type B = &'static str; }
         type Option<X> = std::option::Option<<X as A>::B>; D struct T(fn(Option<&str>));",
    ),
    hidden(
        "swapped_lifetimes",
        "D struct U<'a, 'b>(&'a u8, &'b u8); type A<'a, 'b> = U<'a, 'b>;
         D struct T(for<'a, 'b> fn(A<'a, 'b>) -> &'a u8);",
        "D struct U<'a, 'b>(&'a u8, &'b u8); type A<'a, 'b> = U<'b, 'a>;
         D struct T(for<'a, 'b> fn(A<'a, 'b>) -> &'a u8);",
    ),
    hidden(
        "lifetime_in_an_inner_signature",
        "type A<'a> = &'static str; D struct T(for<'a> fn(&'a u8, fn(A<'a>)));",
        "type A<'a> = &'a str; D struct T(for<'a> fn(&'a u8, fn(A<'a>)));",
    ),
    hidden(
        "lifetime_in_a_fields_alias",
        "D struct U<'a>(&'a u8, &'a str); D struct T(U<'static>, fn(U));",
        "type A<'a> = &'static str; D struct U<'a>(&'a u8, A<'a>); D struct T(U<'static>, fn(U));",
    ),
    hidden(
        "lifetime_in_a_type_argument",
        "D struct U<X>(X, &'static str); D struct T(fn(U<&str>));",
        "D struct U<X>(&'static str, X); D struct T(fn(U<&str>));",
    ),
    hidden(
        "lifetime_beside_a_phantom",
        "use std::marker::PhantomData as P; D struct U<'a>((P<()>, &'a str, P<&'static ()>));
         D struct T(fn(U));",
        "use std::marker::PhantomData as P; D struct U<'a>((P<&'a ()>, &'static str, P<()>));
         D struct T(fn(U));",
    ),
    hidden(
        "lifetime_in_self",
        "D struct U<'a, 'b>((&'a Self, &'a U<'b, 'b>)); D struct T(fn(U));",
        "D struct U<'a, 'b>((&'a U<'a, 'b>, &'b Self)); D struct T(fn(U));",
    ),
    hidden(
        "lifetime_in_a_bound",
        "D struct U<'a, 'b, X: 'a>(&'a X, &'b u8); D struct T(fn(U<u8>));",
        "D struct U<'a, 'b: 'a, X>(&'a X, &'b u8); D struct T(fn(U<u8>));",
    ),
    proved(
        "references",
        "D struct T(fn(&str, &mut [(&std::ffi::CStr, u8); 2]) -> &'static [u8], fn(fn(&u8)) -> !);",
    ),
    // The compiler is not asked about a macro, so this is proved as in an image without its findings.
    proved(
        "references_without_a_finding",
        "macro_rules! a { () => { u8 } } D struct U(&'static str); D struct T(fn(&str, &[U]) -> a!());",
    ),
    proved(
        "options",
        "D struct U<'a>(Option<&'a str>, Option<for<'b> fn(&'b u8, &'a u8)>, Option<&'a Self>);
         D struct T(for<'a> fn(Option<&'a U>, Option<fn(&str)>) -> Option<&'a str>);",
    ),
    proved(
        "structs_with_lifetimes",
        "D struct U<'a, 'b: 'a>(&'a &'b str, std::marker::PhantomData<fn(&'a ())>);
         #[repr(u8)] D enum V<'a> { A(U<'a, 'static>), B }
         D struct T(fn(&U, V<'_>), for<'a> fn(U<'a, 'a>) -> V<'a>, fn(&str) -> V);",
    ),
    proved(
        "generic_structs",
        "D struct W<X>(X); D struct U<'a, X, const N: usize>(&'a [W<X>; N], Option<&'a U<'a, X, N>>);
         D struct T(fn(U<u8, 2>, W<u8>));",
    ),
    proved(
        "aliases_without_lifetimes",
        "type A = Option<(u8, [char; 2])>; D struct U<'a>(&'a A); D struct T(fn(U) -> A);",
    ),
    proved(
        "static_arguments",
        "pub trait A { type B; } impl A for &'static str { type B = u8; } type C<'a> = <&'a str as A>::B;
         D struct U<'a>(&'a u8); D struct T(fn(C<'static>), fn(U<'static>, &str));",
    ),
    proved(
        "aliases_that_are_never_lent",
        "type A<'a> = &'a str; D struct U<'a>(A<'a>); D struct V(U<'static>); D struct T(V, fn(&V));",
    ),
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
        let (definition, element) = definition.split_once("SET ").unwrap_or((&definition, "T"));
        format!(
            "pub mod {} {{ {definition} #[linkage::set] pub static SET: linkage::Set<{element}>; }}\n",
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
        let checked = pair[0].strip_prefix(&format!("{}: ", case.name));
        assert!(
            checked.is_some_and(|checked| checked.contains(case.checked)),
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
