//! An edit changes nothing about the items that it does not touch, so an incremental build reuses their code.

use std::collections::BTreeSet;

use linkage_testkit::object::read::archive::ArchiveFile;
use linkage_testkit::{Build, Package};

use crate::report::assert_none;

const DECLARATIONS: &str = "
    #[linkage::set] pub static PLAIN: linkage::Set<&'static str>;
    #[linkage::set] pub static SORTED: linkage::OrderedSet<&'static str>;
    #[linkage::set] pub static KEYED: linkage::Map<u8, &'static str>;
    #[linkage::linkage(weak)] pub fn hook() -> &'static str { \"default\" }
    #[linkage::init(unsafe)] pub fn start() {}
";

/// A module that comes after the edited one, in a file of its own. Each item holds the module's name.
const UNTOUCHED: &str = r#"
    use crate::edited::{KEYED, PLAIN, SORTED};
    #[linkage::entry(PLAIN)] static FIRST: &str = "untouched";
    #[linkage::entry(SORTED)] static SECOND: &str = "untouched";
    #[linkage::entry(KEYED, key = 1)] static THIRD: &str = "untouched";
    linkage::submit!(PLAIN, "untouched");
    linkage::submit!(SORTED, "untouched");
    linkage::submit!(KEYED, "untouched", key = 2);
    #[linkage::overrides(crate::edited::hook)] fn replacement() -> &'static str { "untouched" }
    #[linkage::init(unsafe, after = crate::edited::start)] fn next() { std::hint::black_box("untouched"); }
    #[linkage::linkage(weak)] pub static WEAK: &str = "untouched";
    #[linkage::linkage(align = 64)] pub static ALIGNED: &str = "untouched";
"#;

/// Edits that move the declarations.
const REMARKS: [&str; 3] = [
    "// A comment.\n",
    "/// A doc comment.\n#[allow(unused)]",
    "#[rustfmt::skip] pub fn unrelated() {}\n",
];

/// Edits that make the macros run more often.
const ADDITIONS: [&str; 5] = [
    "#[linkage::set] pub static ANOTHER: linkage::Set<u8>;\n",
    "#[linkage::entry(SORTED)] static ADDED: &str = \"added\";\n",
    "linkage::submit!(PLAIN, \"added\"); linkage::submit!(SORTED, \"added\");\n",
    "#[linkage::init(unsafe)] fn added() {}\n",
    "#[linkage::linkage(weak)] pub static ADDED: u8 = 1;\n",
];

/// The library with `above` just before its declarations, and `apart` in an earlier module.
fn library(above: &str, apart: &str) -> Package {
    Package::lib(
        "library",
        "pub mod earlier; pub mod edited; pub mod untouched;",
    )
    .file(
        "src/earlier.rs",
        &format!("use crate::edited::{{PLAIN, SORTED}}; {apart}"),
    )
    .file("src/edited.rs", &format!("{above}{DECLARATIONS}"))
    .file("src/untouched.rs", UNTOUCHED)
}

/// Panics unless all that `observe` finds before an edit is still there after it.
#[track_caller]
fn assert_edits_keep<T: Ord>(
    what: &str,
    edits: impl Iterator<Item = (&'static str, &'static str)>,
    observe: impl Fn(&Package) -> BTreeSet<T>,
) {
    let before = observe(&library("", ""));
    assert!(!before.is_empty(), "found no {what}");
    assert_none(edits.filter_map(|edit| {
        let lost = before
            .difference(&observe(&library(edit.0, edit.1)))
            .count();
        (lost > 0).then(|| {
            (
                format!("{edit:?}"),
                format!("{lost} of {} {what} changed", before.len()),
            )
        })
    }));
}

#[test]
fn a_programs_sections_keep_their_names() {
    let main = r#"
        use library::edited::*;
        fn main() { print!("{} {}", PLAIN.len().min(SORTED.len()).min(KEYED.len()), hook()) }"#;
    let edits = REMARKS.into_iter().chain(ADDITIONS).map(|it| (it, ""));
    assert_edits_keep("sections", edits, |library| {
        let program = Build::new(&Package::bin("app", main).dependency(library)).build();
        assert_eq!(program.run(), "2 untouched");
        program
            .binary()
            .sections()
            .into_iter()
            .map(|it| it.name)
            .collect()
    });
}

#[test]
fn another_modules_object_files_keep_their_bytes() {
    // rustc numbers a module's unnamed constants, so an addition beside the declarations may rename their symbols.
    let edits = REMARKS
        .map(|it| (it, ""))
        .into_iter()
        .chain(ADDITIONS.map(|it| ("", it)));
    assert_edits_keep("object files", edits, |library| {
        // An incremental build gives each module its own object file. Debug information would hold the edited lines.
        let build = Build::new(library)
            .env("CARGO_INCREMENTAL", "1")
            .rustflag("-Cdebuginfo=0");
        let archive = std::fs::read(build.build().path()).unwrap();

        let members = ArchiveFile::parse(&*archive)
            .unwrap()
            .members()
            .map(Result::unwrap);
        let objects = members
            .filter(|it| it.name().ends_with(b".o"))
            .map(|it| it.data(&*archive).unwrap());
        let is_untouched = |bytes: &&[u8]| String::from_utf8_lossy(bytes).contains("untouched");
        objects.filter(is_untouched).map(<[u8]>::to_vec).collect()
    });
}
