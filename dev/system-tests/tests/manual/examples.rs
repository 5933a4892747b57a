//! What the page of each public item holds. `cargo test --doc` runs the examples.

use linkage_testkit::targets::Target;
use linkage_testkit::{Build, Package};

use crate::pages::{Page, files, rustdoc};

#[test]
fn every_item_has_an_example_and_platform_notes() {
    let library = &rustdoc().library;
    let index = Page::read(&library.join("all.html"));
    let items = index.select(".all-items a");
    let items = Vec::from_iter(items.iter().filter_map(|item| item.attr("href")));
    for name in [
        "attr.set.html",
        "struct.Image.html",
        "struct.ExceptionFrame.html",
    ] {
        assert!(items.contains(&name), "{name} is not among {items:?}");
    }

    let mut lacking = Vec::new();
    for item in items {
        let mut needs = vec![".example-wrap:not(.ignore) pre.rust", "#platforms"];
        if let Some(("attr" | "derive" | "macro", _)) = item.split_once('.') {
            needs.extend(["#parameters", "a[href^='guide/']"]);
        }
        let page = Page::read(&library.join(item));
        needs.retain(|need| page.select(&format!(".top-doc {need}")).is_empty());
        lacking.extend(needs.iter().map(|need| format!("{item} lacks {need}")));
    }
    assert!(lacking.is_empty(), "{lacking:#?}");
}

/// On the machine that runs the doctests, `cfg` leaves these out.
#[test]
fn the_examples_for_bare_metal_build_for_a_cortex_m() {
    let mut source = String::from("#![no_std]\n");
    for path in files(&rustdoc().library, "html") {
        for example in Page::read(&path).select(".top-doc pre.rust") {
            let example = String::from_iter(example.text());
            if example.contains(r#"target_os = "none""#) {
                source += &format!("mod example_{} {{\n{example}\n}}\n", source.len());
            }
        }
    }
    for part in ["(ram)", "(noinit)", "ExceptionFrame", "vector_table!"] {
        assert!(source.contains(part), "no example has {part}");
    }
    let package =
        Package::lib("manual-examples", &source).manifest("cortex-m = '0.7.7'\nlm3s6965 = '0.2'");
    Target::CortexM3.configure(Build::new(&package)).build();
}
