//! Every form of the manual, as HTML.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use linkage_testkit::{Build, Toolchain, repository};
use scraper::{ElementRef, Html, Selector};
use walkdir::WalkDir;

pub struct Page(Html);

impl Page {
    /// Markdown is rendered as GitHub does it, with the same anchors.
    pub fn read(path: &Path) -> Self {
        let mut text = fs::read_to_string(path).unwrap();
        if path.extension().is_some_and(|extension| extension == "md") {
            let mut options = comrak::Options::default();
            options.extension.table = true;
            options.extension.header_id_prefix = Some(String::new());
            text = comrak::markdown_to_html(&text, &options);
        }
        Self(Html::parse_document(&text))
    }

    pub fn select(&self, selector: &str) -> Vec<ElementRef<'_>> {
        self.0.select(&Selector::parse(selector).unwrap()).collect()
    }
}

/// The files under `folder` that have `extension`, leaving out hidden folders and what cargo builds.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target")
    });
    let mut files = Vec::from_iter(entries.map(|entry| entry.unwrap().into_path()));
    files.retain(|path| path.extension().is_some_and(|found| found == extension));
    files
}

/// The folders of rustdoc's pages.
pub struct Rustdoc {
    pub library: PathBuf,
    pub macros: PathBuf,
}

pub fn rustdoc() -> &'static Rustdoc {
    static BUILT: OnceLock<Rustdoc> = OnceLock::new();
    BUILT.get_or_init(|| {
        let build = Build::of_folder("").env("RUSTDOCFLAGS", "-Dwarnings");
        let packages = ["--package=linkage-attr", "--package=linkage-attr-macros"];
        build.cargo(
            "doc",
            &[&packages[..], &["--all-features", "--no-deps"]].concat(),
        );
        let target = repository().join("target/fixtures/current/target");
        Rustdoc {
            library: target.join(Toolchain::host()).join("doc/linkage"),
            macros: target.join("doc/linkage_attr_macros"),
        }
    })
}
