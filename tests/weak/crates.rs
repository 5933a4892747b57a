//! A program whose weak defaults are overridden by the binary and by libraries that it never calls.

use linkage_testkit::Package;

/// Each line is one way of using the items: what the functions return, then what the statics hold.
pub const EXPECTED: &str = "\
defining crate: first last app default: first last app default
bystander: first last app default: first last app default
app: first last app default: first last app default
pointers: first last app default: first last app default
used only inside: inner: inner
";

/// The orders in which the program can load its libraries, which decide the linker's order. Fat LTO goes
/// by name instead, so one sibling sorts before `defaults` and one after.
pub const ORDERS: [[&str; 5]; 2] = [
    ["a_first", "defaults", "bystander", "inner", "z_last"],
    ["z_last", "inner", "bystander", "defaults", "a_first"],
];

/// `header` and `main` go around the program's own code. `main` calls `report` with a way to print.
pub fn program(order: [&str; 5], header: &str, main: &str) -> Package {
    let defaults = Package::lib("defaults", include_str!("fixtures/defaults.rs"));
    let bystander =
        "#![no_std] pub fn observe() -> [[&'static str; 4]; 2] { defaults::observe!() }";
    let loads = order.map(|name| format!("extern crate {name};\n")).concat();
    let source = [header, &loads, include_str!("fixtures/app.rs"), main].concat();
    Package::bin("weak_app", &source)
        .dependency(&defaults)
        .dependency(&Package::lib("bystander", bystander).dependency(&defaults))
        .dependency(&sibling("a_first", "first").dependency(&defaults))
        .dependency(&sibling("inner", "inner").dependency(&defaults))
        .dependency(&sibling("z_last", "last").dependency(&defaults))
}

fn sibling(name: &str, role: &str) -> Package {
    let capitals = role.to_uppercase();
    let source = format!(
        "#![no_std]
        #![deny(warnings)]
        mod function {{
            #[linkage::overrides(defaults::for_{role})]
            fn function() -> &'static str {{ {role:?} }}
        }}
        mod value {{
            #[linkage::overrides(defaults::FOR_{capitals})]
            static STATIC: &str = {role:?};
        }}"
    );
    Package::lib(name, &source)
}
