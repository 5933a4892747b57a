//! How files are written.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use crate::support::{Folder, fixture, ifs};

const ALL: &str = "in --output-ifs=ifs --output-elf=elf --output-tbd=tbd";

fn apple_library() -> Folder {
    Folder::with_input(ifs(
        "SoName: a\nTarget: x86_64-apple-macos\n",
        &["Name: f, Type: Func"],
    ))
}

#[test]
fn write_if_changed_keeps_the_timestamp_of_an_identical_file() {
    let folder = apple_library();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let untouched_by = |options| {
        folder.run(ALL);
        let paths = ["ifs", "elf", "tbd"].map(|name| folder.path(name));
        for path in &paths {
            File::options()
                .write(true)
                .open(path)
                .unwrap()
                .set_modified(long_ago)
                .unwrap();
        }
        folder.run(&format!("{ALL} {options}"));
        paths.map(|path| fs::metadata(path).unwrap().modified().unwrap() == long_ago)
    };
    assert_eq!(untouched_by("--write-if-changed"), [true; 3]);
    assert_eq!(untouched_by("--write-if-changed --soname=b"), [false; 3]);
    assert_eq!(untouched_by(""), [false; 3]);
}

#[test]
fn a_failure_leaves_every_output_as_it_was() {
    let folder = Folder::with_input(fixture("libdemo.so"))
        .with("elf", "old")
        .with("ifs", "old");
    folder.refuses(ALL, &["Apple triple"]);
    folder.refuses(
        "in --output-elf=elf --output-ifs=absent/ifs",
        &["absent/ifs"],
    );
    assert_eq!([folder.read("elf"), folder.read("ifs")], [b"old"; 2]);
}

#[test]
fn an_output_is_replaced_and_never_rewritten_in_place() {
    let folder = apple_library().with("ifs", "old");
    fs::hard_link(folder.path("ifs"), folder.path("reader")).unwrap();
    folder.run(ALL);
    assert_eq!(folder.read("reader"), b"old");
    assert_eq!(folder.file_names(), ["elf", "ifs", "in", "reader", "tbd"]);
    let permissions = |name| fs::metadata(folder.path(name)).unwrap().permissions();
    assert_eq!(permissions("elf"), permissions("in"));

    folder.run("in --output-ifs=in");
    assert_eq!(folder.read("in"), folder.read("ifs"));
}

#[cfg(unix)]
#[test]
fn links_and_pipes_are_written_through() {
    use linkage_testkit::Run;

    let folder = apple_library().with("ifs", "old");
    std::os::unix::fs::symlink("ifs", folder.path("link")).unwrap();
    folder.run("in --output-ifs=link");
    assert_eq!(folder.read("ifs"), folder.text("in").as_bytes());

    let pipe = folder.path("pipe");
    std::process::Command::new("mkfifo").arg(&pipe).succeed();
    let reader = std::thread::spawn(|| fs::read(pipe).unwrap());
    folder.run("in --output-ifs=pipe");
    assert!(!folder.path("pipe").is_file());
    assert_eq!(reader.join().unwrap(), folder.read("ifs"));
}

#[test]
fn outputs_depend_on_neither_the_run_nor_the_order_of_symbols() {
    let text = String::from_utf8(fixture("every-key.ifs")).unwrap();
    let (header, symbols) = text
        .trim_end_matches("...\n")
        .split_once("Symbols:\n")
        .unwrap();
    let reversed: Vec<_> = symbols.lines().rev().collect();
    let outputs = [
        text.clone(),
        format!("{header}Symbols:\n{}", reversed.join("\n")),
    ]
    .map(|input| {
        let folder = Folder::with_input(input);
        folder.run("in --output-ifs=ifs --output-elf=elf");
        (folder.read("ifs"), folder.read("elf"))
    });
    assert!(outputs[0] == outputs[1]);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_replaced_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    for mode in [0o600, 0o755, 0o444] {
        let folder = apple_library().with("elf", "old");
        fs::set_permissions(folder.path("elf"), fs::Permissions::from_mode(mode)).unwrap();
        folder.run(ALL);
        assert!(folder.read("elf").starts_with(b"\x7fELF"));
        assert_eq!(
            fs::metadata(folder.path("elf"))
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            mode
        );
    }
}
