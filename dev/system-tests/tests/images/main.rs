//! `for_each_image`: a host visits the sets of plugins that were built apart from it.

mod example;
mod loading;
mod mismatches;
mod released;
mod rust_dylibs;

use linkage_testkit::Package;

/// The sets that host and plugins share, in this release of their package.
fn framework(version: &str) -> Package {
    Package::lib("framework", include_str!("fixtures/framework.rs")).version(version)
}

/// A program that loads libraries.
fn loader(source: &str, framework: &Package) -> Package {
    Package::bin("host", source)
        .linkage_feature("std")
        .dependency(framework)
        .manifest("libloading = '0.9'")
}

fn host() -> Package {
    loader(include_str!("fixtures/host.rs"), &framework("1.2.0"))
}

/// A plugin from a later patch release, built without the `std` feature.
fn plugin() -> Package {
    Package::cdylib("plugin", include_str!("fixtures/plugin.rs")).dependency(&framework("1.2.7"))
}

/// What the host prints of itself and that plugin, and then once it has closed the plugin.
const VISITED: &str = "\
host: numbers [1]
plugin: numbers [20, 30]
host: stages []
plugin: stages [\"first\", \"second\", \"third\"]
host: commands []
plugin: commands [(\"double\", 42), (\"negate\", -21)]
host: options []
plugin: options [None, Some(\"some\")]
after closing: [42, -21]
";
