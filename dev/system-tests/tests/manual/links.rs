//! Every link leads to a file, and to an anchor in it. Links to other sites are not followed.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use linkage_testkit::{Run, Toolchain, repository};
use scraper::ElementRef;
use tempfile::TempDir;

use crate::pages::{Page, files, rustdoc};

/// What we wrote of one of rustdoc's pages. The rest comes from rustdoc and from the standard library.
const OUR_PROSE: &str = ".top-doc .docblock, #implementations-list .docblock, .variants .docblock, .methods .docblock, .item-table dd";

/// The dead links within the elements `scope` of `pages`. No link may leave the folder `root`.
fn dead_links(root: &Path, pages: &[PathBuf], scope: &str) -> Vec<String> {
    let root = root.canonicalize().unwrap();
    let mut anchors = HashMap::new();
    let mut is_alive = |page: &Path, link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = match file {
            "" => page.to_owned(),
            _ => page.with_file_name(file),
        };
        target.canonicalize().is_ok_and(|target| {
            target.starts_with(&root)
                && (anchor.is_empty()
                    || anchors
                        .entry(target)
                        .or_insert_with_key(|target| anchors_of(target))
                        .contains(&anchor.to_owned()))
        })
    };

    let mut dead = Vec::new();
    for path in pages {
        let path = path.canonicalize().unwrap();
        let (page, name) = (Page::read(&path), path.strip_prefix(&root).unwrap());
        let parts = page.select(scope);
        for element in parts.iter().flat_map(ElementRef::descendent_elements) {
            let link = element.attr("href").or(element.attr("src"));
            let link = link.filter(|link| !link.contains("://") && !is_alive(&path, link));
            let faults = link.into_iter().chain(undefined_label(element));
            dead.extend(faults.map(|fault| format!("{}: {}", name.display(), fault.trim())));
        }
    }
    dead
}

fn anchors_of(path: &Path) -> Vec<String> {
    let page = Page::read(path);
    let elements = page.select("[id]");
    let anchors = elements.iter().filter_map(|element| element.attr("id"));
    anchors.map(str::to_owned).collect()
}

/// A link whose label has no definition stays in the prose, brackets and all.
fn undefined_label(element: ElementRef<'_>) -> Option<&str> {
    let mut around = element
        .ancestors()
        .chain([*element])
        .filter_map(ElementRef::wrap);
    if around.any(|outer| outer.value().name() == "code") {
        return None;
    }
    let texts = element
        .children()
        .filter_map(|child| child.value().as_text());
    texts.map(|text| &**text).find(|text| text.contains(']'))
}

fn dead_markdown_links(root: &Path) -> Vec<String> {
    dead_links(root, &files(root, "md"), "body")
}

#[track_caller]
fn assert_none(dead: &[String]) {
    assert!(dead.is_empty(), "dead links:\n{}", dead.join("\n"));
}

#[test]
fn in_the_repository() {
    assert_none(&dead_markdown_links(repository()));
}

#[test]
fn in_rustdoc() {
    // Each crate is published alone, so it cannot lean on the other's pages.
    for root in [&rustdoc().library, &rustdoc().macros] {
        let pages = files(root, "html");
        assert!(pages.contains(&root.join("attr.set.html")), "{pages:?}");
        assert_none(&dead_links(root, &pages, OUR_PROSE));
    }
}

#[test]
fn in_the_packages() {
    let scratch = TempDir::new().unwrap();
    Toolchain::Current
        .command("cargo")
        .current_dir(repository())
        .args(["package", "--workspace", "--exclude=linkage-ui-tests"])
        .args(["--allow-dirty", "--no-verify", "--target-dir"])
        .arg(scratch.path())
        .succeed();

    let mut dead = Vec::new();
    let mut archives = files(&scratch.path().join("package"), "crate");
    archives.retain(|archive| archive.parent().unwrap().ends_with("package"));
    assert!(archives.len() >= 3, "{archives:?}");
    for archive in archives {
        let unpacked = TempDir::new().unwrap();
        Command::new("tar")
            .current_dir(&unpacked)
            .args(["--strip-components=1", "-xzf"])
            .arg(archive)
            .succeed();
        dead.extend(dead_markdown_links(unpacked.path()));
    }
    assert_none(&dead);
}

#[test]
fn each_kind_of_dead_link_is_found() {
    let scratch = TempDir::new().unwrap();
    let root = scratch.path().join("root");
    fs::create_dir(&root).unwrap();
    let page = "# Rust `dylib`s

[alive](#rust-dylibs), [alive][label], `code[0]`, [file](gone.md), [anchor](page.md#gone), [out](../outside.md)

[words][undefined]

[label]: page.md#rust-dylibs
";
    fs::write(root.join("page.md"), page).unwrap();
    fs::write(scratch.path().join("outside.md"), "").unwrap();
    let dead = [
        "gone.md",
        "page.md#gone",
        "../outside.md",
        "[words][undefined]",
    ];
    assert_eq!(
        dead_markdown_links(&root),
        dead.map(|link| format!("page.md: {link}"))
    );
}
