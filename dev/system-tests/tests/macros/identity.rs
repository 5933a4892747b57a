//! Whenever rustc sees two crates, their items are separate, however alike their sources are.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use linkage_testkit::{Build, Linker, Package, Profile, Run, Toolchain};
use serde_json::Value;

/// Every kind of item that has a symbol or a section of its own, for a type `Word` that is defined beside them.
const ITEMS: &str = r#"
    #[linkage::set] pub static ALL: linkage::Set<Word>;
    #[linkage::set] pub static SORTED: linkage::OrderedSet<Word>;
    #[linkage::set] pub static KEYED: linkage::Map<&'static str, Word>;
    linkage::submit!(ALL, Word::MAX);
    linkage::submit!(SORTED, Word::MAX);
    linkage::submit!(KEYED, Word::MAX, key = "same");

    #[linkage::linkage(weak)] pub static BOARD: Word = Word::MAX;
    #[linkage::linkage(weak)] pub fn board() -> Word { Word::MAX }
    #[linkage::linkage(weak)] pub fn replaced() -> Word { 0 }
    #[linkage::overrides(replaced)] fn replacement() -> Word { Word::MAX }
    #[linkage::linkage(align = 64)] pub static ALIGNED: Word = Word::MAX;
    #[linkage::linkage(align = 64)] pub fn aligned() -> Word { Word::MAX }

    static STARTS: std::sync::Mutex<Vec<Word>> = std::sync::Mutex::new(Vec::new());
    #[linkage::init(unsafe)] fn start() { STARTS.lock().unwrap().push(Word::MAX) }

    /// The value that each item holds.
    pub fn values() -> Vec<Word> {
        let mut values = vec![BOARD, board(), replaced(), ALIGNED, aligned()];
        values.extend(ALL.iter().chain(SORTED.iter()).chain(KEYED.values()));
        values.extend(STARTS.lock().unwrap().iter());
        values
    }
"#;

const MAIN: &str = r#"fn main() { print!("{:?} {:?}", narrow::values(), wide::values()) }"#;

/// The two types have names of one length, so that the items stand at the same byte in both crates.
fn library(word: &str) -> String {
    format!("pub type Word = {word};{ITEMS}")
}

fn separate() -> String {
    format!("{:?} {:?}", [u16::MAX; 9], [u64::MAX; 9])
}

#[test]
fn one_package_and_version_from_two_sources() {
    // Cargo tells versions apart by their build metadata, so that it accepts both packages. Their build scripts then
    // make them look to the compiler as two git revisions of one version do.
    let twin = |word: &str| {
        let script = r#"fn main() { println!("cargo::rustc-env=CARGO_PKG_VERSION=0.1.0") }"#;
        Package::lib("board", &library(word))
            .version(&format!("0.1.0+{word}"))
            .file("build.rs", script)
    };
    let app = Package::bin("app", MAIN)
        .dependency_as("narrow", &twin("u16"))
        .dependency_as("wide", &twin("u64"));

    let app = Build::new(&app);
    for build in [
        app.clone(),
        app.clone().linker(Linker::Bfd),
        app.profile(Profile::FatLto),
    ] {
        assert_eq!(build.build().run(), separate(), "{build:?}");
    }
}

#[test]
fn a_library_and_its_doctest_that_call_one_macro() {
    let source = format!(
        "#[macro_export] macro_rules! items {{ () => {{ {ITEMS} }} }}
        pub type Word = u16;
        items!();

        /// ```standalone_crate
        /// type Word = u64;
        /// library::items!();
        /// fn main() {{ assert_eq!((library::values(), values()), (vec![u16::MAX; 9], vec![u64::MAX; 9])) }}
        /// ```
        ///
        /// ```
        /// type Word = u32;
        /// library::items!();
        /// fn main() {{ assert_eq!((library::values(), values()), (vec![u16::MAX; 9], vec![u32::MAX; 9])) }}
        /// ```
        pub fn documented() {{}}"
    );
    let finished = Build::new(&Package::lib("library", &source)).cargo("test", &["--doc"]);
    assert_eq!(finished.stdout.matches("... ok").count(), 2, "{finished}");
}

#[test]
fn two_crates_that_rustc_alone_builds_under_two_names() {
    let printed = without_cargo([&["--crate-name=one"], &["--crate-name=two"]]);
    assert_eq!(printed, separate());
}

#[test]
fn two_crates_that_rustc_alone_builds_under_one_name() {
    for [one, two] in [
        [&["-Cmetadata=1"][..], &["-Cmetadata=2"]],
        [&["-C", "metadata=1"], &["-C", "metadata=2"]],
        [&["--codegen", "metadata=1"], &["--codegen=metadata=2"]],
        [
            &["-Cmetadata=1", "-Cmetadata=3"],
            &["-Cmetadata=2", "-Cmetadata=3"],
        ],
        [&["@arguments"], &["@arguments"]],
    ] {
        assert_eq!(without_cargo([one, two]), separate(), "{one:?} {two:?}");
    }
}

#[test]
fn two_crates_that_we_cannot_tell_apart_fail_the_build() {
    let scratch = tempfile::tempdir().unwrap();
    let libraries = scratch.path();
    copy_linkage_to(libraries);
    let main = "linkage::link_dependencies!(); fn main() {}";
    fs::write(libraries.join("main.rs"), main).unwrap();

    for (item, claim) in [
        (
            "#[linkage::set] pub static ALL: linkage::Set<u8>;",
            "look_alike_declare_the_set.ALL",
        ),
        (
            "#[linkage::linkage(weak)] pub static BOARD: u8 = 1;",
            "look_alike_declare_the_weak_item.BOARD",
        ),
        (
            "#[linkage::linkage(weak)] pub fn board() {}",
            "look_alike_declare_the_weak_item.board",
        ),
        (
            "#[linkage::linkage(align = 64)] pub static ALIGNED: u8 = 1;",
            "two_items_have_the_symbol",
        ),
        (
            "pub struct Flag; linkage::collect!(Flag);",
            "look_alike_collect.Flag",
        ),
        (
            "#[linkage::init(unsafe)] fn start() {}",
            "look_alike_have_init_functions",
        ),
    ] {
        for name in ["narrow", "wide"] {
            // The name is on a line of its own, where only rustc finds it.
            fs::write(
                libraries.join("lib.rs"),
                format!("#![crate_name =\n{name:?}] {item}"),
            )
            .unwrap();
            rustc_alone(libraries, libraries)
                .args(["lib.rs", "--crate-type=lib", "--extern=linkage"])
                .succeed();
        }
        for lto in ["-Clto=off", "-Clto=fat"] {
            let mut link = rustc_alone(libraries, libraries);
            let output = link
                .args([
                    "main.rs",
                    "--extern=narrow",
                    "--extern=wide",
                    "--extern=linkage",
                    lto,
                ])
                .output()
                .unwrap();
            let error = String::from_utf8_lossy(&output.stderr);
            assert!(
                !output.status.success() && error.contains(claim),
                "{item} {lto}: {error}"
            );
        }
    }
}

/// rustc in `folder`, with nothing of Cargo's around it.
fn rustc_alone(folder: &Path, libraries: &Path) -> Command {
    let mut rustc = Toolchain::Current.command("rustc");
    rustc
        .current_dir(folder)
        .arg("--edition=2024")
        .arg("-L")
        .arg(libraries);
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("CARGO")) {
        rustc.env_remove(name);
    }
    rustc
}

/// Builds each library from a `lib.rs` in its own folder with these arguments, and runs the program on them.
///
/// The program has the same items too, and is named `one`: rustc tells it from a library of that name.
/// In each folder, the file `arguments` sets a `-C metadata` of its own.
fn without_cargo(arguments: [&[&str]; 2]) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let libraries = scratch.path();
    copy_linkage_to(libraries);
    let rustc = |folder: &Path| rustc_alone(folder, libraries);

    let mut link = rustc(libraries);
    for ((name, word), arguments) in [("narrow", "u16"), ("wide", "u64")]
        .into_iter()
        .zip(arguments)
    {
        let folder = libraries.join(name);
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("lib.rs"), library(word)).unwrap();
        fs::write(folder.join("arguments"), format!("-C\nmetadata={word}\n")).unwrap();
        rustc(&folder)
            .args([
                "lib.rs",
                "--crate-type=lib",
                "--extern=linkage",
                "-o",
                "libout.rlib",
            ])
            .args(arguments)
            .succeed();
        link.arg(format!("--extern={name}={name}/libout.rlib"));
    }
    let own_items = "fn main() { assert_eq!(values(), [u32::MAX; 9]);";
    let main = library("u32") + &MAIN.replace("fn main() {", own_items);
    fs::write(libraries.join("main.rs"), main).unwrap();
    link.args([
        "main.rs",
        "--crate-name=one",
        "--extern=linkage",
        "-o",
        "main",
    ])
    .succeed();
    Command::new(libraries.join("main")).succeed().stdout
}

/// Has cargo build linkage and its macros, and copies the two libraries.
fn copy_linkage_to(folder: &Path) {
    let built = Build::new(&Package::lib("empty", ""))
        .rustflag("-Cembed-bitcode=yes")
        .cargo("build", &["--message-format=json"]);
    for line in built.stdout.lines() {
        let message: Value = serde_json::from_str(line).unwrap();
        let is_ours = message["target"]["name"]
            .as_str()
            .is_some_and(|it| it.starts_with("linkage"));
        if let Some(file) = message["filenames"][0]
            .as_str()
            .filter(|_| is_ours)
            .map(PathBuf::from)
        {
            fs::copy(&file, folder.join(file.file_name().unwrap())).unwrap();
        }
    }
}
