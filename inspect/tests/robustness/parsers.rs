//! Everything that reads untrusted bytes. The mutation tests and the fuzz target both run this list.

#[path = "stubs.rs"]
mod stubs;

use std::fmt::Write;
use std::fs;
use std::io;
use std::path::Path;

use linkage_inspect::check;
use linkage_inspect::layout::Layout;
use linkage_inspect::{Image, Result, Set};

/// A way into the library.
pub struct Parser {
    pub name: &'static str,
    /// Valid inputs to mutate. It is given the folder `inspect/tests/fixtures`.
    pub seeds: fn(&Path) -> Vec<Vec<u8>>,
    /// Uses the input in every way that a command would, and says whether all of it was accepted.
    pub run: fn(&[u8]) -> bool,
}

pub const PARSERS: &[Parser] = &[
    Parser {
        name: "sets",
        seeds: |fixtures| {
            ["v1", "v2", "v3"]
                .map(|version| files_in(&fixtures.join(version), &["so", "elf", "dll", "dylib"]))
                .concat()
        },
        run: |bytes| {
            read_image(bytes)
                .inspect_err(|error| drop(error.to_string()))
                .is_ok()
        },
    },
    Parser {
        name: "debug-information",
        seeds: |fixtures| files_in(&fixtures.join("check"), &["so"]),
        run: |bytes| read_image(bytes).is_ok(),
    },
    Parser {
        name: "archives",
        seeds: |fixtures| files_in(&fixtures.join("check"), &["a"]),
        run: |bytes| {
            let image =
                Image::parse(include_bytes!("../fixtures/v1/cortex-m.elf").to_vec(), None).unwrap();
            check::check_in_memory(Path::new("file"), &image, &[(Path::new("archive"), bytes)])
                .is_ok()
        },
    },
    Parser {
        name: "stub-elf",
        seeds: stubs::libraries,
        run: stubs::read_and_write,
    },
    Parser {
        name: "stub-text",
        seeds: |fixtures| files_in(&fixtures.join("stubs"), &["ifs"]),
        run: stubs::read_and_write,
    },
];

/// The contents of the files in `folder` that have one of these extensions, in order of name.
pub fn files_in(folder: &Path, extensions: &[&str]) -> Vec<Vec<u8>> {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.retain(|path| {
        extensions
            .iter()
            .any(|wanted| path.extension() == Some(wanted.as_ref()))
    });
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

/// Each step runs even if an earlier one failed, as each is a command of its own.
fn read_image(bytes: &[u8]) -> Result<()> {
    let image = Image::parse(bytes.to_vec(), None)?;
    let mut results = vec![image.replaceables().map(drop), read_sections(&image)];
    drop(check::check_in_memory(Path::new("file"), &image, &[]));
    let catalog = image.catalog()?;
    results.extend([
        catalog.init(&image).map(drop),
        catalog.fini(&image).map(drop),
        catalog
            .find("DEVICES")
            .or_else(|_| catalog.find("Flag"))
            .map(drop),
    ]);
    // A command reads one set, and the limits are for one.
    for set in catalog.sets().iter().take(8) {
        results.extend([
            Layout::of_set(&image, set).map(drop),
            read_entries(&image, set),
        ]);
    }
    results.into_iter().collect()
}

fn read_entries(image: &Image, set: &Set) -> Result<()> {
    let mut line = String::new();
    // Damaged bounds can make a set of millions, and later entries run no other code.
    let contents = set.contents(image)?;
    for (index, entry) in contents.entries().enumerate().take(64) {
        let entry = entry?;
        line.clear();
        write!(line, "{}", entry.value).unwrap();
        assert!(
            !line.contains(linkage_inspect::text::is_hazardous),
            "unescaped: {line:?}"
        );
        serde_json::to_writer(
            io::sink(),
            &(entry.key, entry.value, contents.origin(index)),
        )
        .unwrap();
    }
    Ok(())
}

fn read_sections(image: &Image) -> Result<()> {
    for name in image
        .section_names()?
        .iter()
        .filter(|name| name.contains("data"))
        .take(2)
    {
        for section in image.dump_section(name)? {
            serde_json::to_writer(io::sink(), &section.contents.pointers).unwrap();
        }
    }
    Ok(())
}
