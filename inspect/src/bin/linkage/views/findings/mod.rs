//! What `check` found in one binary, and the remedies.

mod json;

use std::path::Path;
use std::{env, io};

use linkage_inspect::check::{
    Allowance, Cause, Copies, Import, Misplaced, Missing, Problem, Report,
};

pub use json::Json;

use super::counted;
use crate::output::{FAINT, HEADING, Output, PLAIN, WARNING};

/// One finding, as it is printed.
struct Paragraph {
    heading: String,
    details: Vec<String>,
    fixes: Vec<String>,
    allowance: Allowance,
}

pub fn write(output: &mut Output, report: &Report) -> io::Result<()> {
    let file = short(&report.file);
    if report.is_clean() {
        let found = match (report.allowed, report.registered) {
            (0, 0) => String::new(),
            (0, count) => format!(
                ", and nothing missing of {}",
                counted(count as u64, "registration", "registrations")
            ),
            (count, _) => format!(" but {count} allowed"),
        };
        return output.line(PLAIN, &format!("{file}: no findings{found}"));
    }
    output.line(HEADING, &format!("{file}:"))?;
    let duplicates = report.duplicates.iter().map(|it| Paragraph {
        heading: format!("{} has the key {} more than once", it.map, it.key),
        details: it
            .locations
            .iter()
            .map(|location| format!("at {location}"))
            .collect(),
        fixes: vec!["give each entry a key of its own".to_owned()],
        allowance: it.allowance(report),
    });
    let conflicts = report.conflicts.iter().map(|it| Paragraph {
        heading: format!(
            "{} has several overrides, and the linker took one of them",
            it.item
        ),
        details: it
            .overrides
            .iter()
            .map(|path| format!("override {path}"))
            .collect(),
        fixes: vec![
            "remove all but one, and link without `--allow-multiple-definition`".to_owned(),
        ],
        allowance: it.allowance(report),
    });
    let missing = report.missing.iter().map(|it| missing(it, report));
    let misplaced = report.misplaced.iter().map(|it| misplaced(it, report));
    for Paragraph {
        heading,
        details,
        fixes,
        allowance,
    } in missing.chain(duplicates).chain(conflicts).chain(misplaced)
    {
        output.line(WARNING, &format!("  {heading}:"))?;
        for line in details
            .into_iter()
            .chain(fixes.iter().map(|fix| format!("fix: {fix}")))
        {
            output.line(PLAIN, &format!("    {line}"))?;
        }
        output.line(FAINT, &format!("    allow: {allowance},"))?;
    }
    Ok(())
}

fn missing(missing: &Missing, report: &Report) -> Paragraph {
    let crates = missing.crates.iter().map(|each| match &each.package {
        Some(package) => format!("`{}` ({package})", each.name),
        None if each.name == "?" => "a crate that the stripped file does not name".to_owned(),
        None => format!("`{}`", each.name),
    });
    let entries = missing.entries.iter();
    let mut details: Vec<_> = entries
        .map(|each| {
            format!(
                "{} of {}",
                counted(each.count as u64, "entry", "entries"),
                each.set
            )
        })
        .collect();
    for (what, paths) in [
        ("init function", &missing.init),
        ("fini function", &missing.fini),
        ("override", &missing.overrides),
        ("`used` item", &missing.used),
    ] {
        details.extend(paths.iter().map(|path| format!("{what} {path}")));
    }
    let (why, fixes) = explain(&missing.cause);
    let heading = format!(
        "missing from {}, which {why}",
        Vec::from_iter(crates).join(" or ")
    );
    Paragraph {
        heading,
        details,
        fixes,
        allowance: missing.allowance(report),
    }
}

/// The end of a sentence about a crate, and the remedies.
fn explain(cause: &Cause) -> (String, Vec<String>) {
    const LEFT: &str = "the linker left in the archive";
    let (why, fix) = match cause {
        Cause::NeverNamed(imports) => {
            let fixes = imports.iter().map(|Import { line, crate_name, file }| {
                format!("add `{line}` or `linkage::link_dependencies!();` to the crate `{crate_name}`, in {}", short(file))
            });
            return (
                "rustc never loads, as no code that is linked names it".to_owned(),
                fixes.collect(),
            );
        }
        Cause::LeftInArchive { link_with } => (
            LEFT.to_owned(),
            format!(
                "link it as `{link_with}`; if there is another Rust static library, check again with an --archive for each"
            ),
        ),
        Cause::LeftInOneOfSeveralArchives { link_with } => {
            let for_now = link_with
                .as_ref()
                .map(|options| format!(", or for this build add `{options}` before the libraries"));
            (
                LEFT.to_owned(),
                format!(
                    "make one staticlib that depends on the crates of all, and link it whole{}",
                    for_now.unwrap_or_default()
                ),
            )
        }
        Cause::NotKept => (
            "the linker was given but did not keep".to_owned(),
            "link C libraries with `+whole-archive`, and `KEEP` the sections in any linker script"
                .to_owned(),
        ),
        Cause::OtherCopy(Copies {
            registered_in,
            read_by_unit_tests: true,
            ..
        }) => (
            format!(
                "registers with the library {registered_in}, while its unit tests have a copy of their own"
            ),
            "move the tests that need the plugin to `tests/`, which shares the library with it"
                .to_owned(),
        ),
        Cause::OtherCopy(Copies {
            registered_in,
            read,
            ..
        }) => (
            format!("registers with {registered_in}, while the binary reads {read}"),
            "make both depend on one copy; `cargo tree --duplicates` shows who asks for which"
                .to_owned(),
        ),
        Cause::AcrossDylib => (
            "registers with something that a Rust dylib declares".to_owned(),
            "move it into that dylib, or link the declaring crate statically".to_owned(),
        ),
    };
    (why, vec![fix])
}

fn misplaced(misplaced: &Misplaced, report: &Report) -> Paragraph {
    const MOST_ITEMS: usize = 8;
    let (what, fix) = match misplaced.problem {
        Problem::NotStored => (
            "is not in the image, so nothing loads its contents".to_owned(),
            "store it in flash, without `NOLOAD` or `INFO`; a static that may start as anything is a `MaybeUninit`",
        ),
        Problem::NotCopied => (
            "is stored in flash, but no start-up code copies it there".to_owned(),
            "use `ram` in place of `section`, put the section in flash or within `.data`, or copy it from its `LOADADDR`",
        ),
        Problem::OutsideImage {
            stored_at,
            image_size,
        } => (
            format!(
                "is stored at {stored_at:#x}, apart from the rest, so a flat image takes {}",
                size(image_size)
            ),
            "put it in flash, or store it there with `AT > FLASH` and copy it; for RAM that starts as anything, write `NOLOAD`",
        ),
        Problem::WritableInFlash => (
            "is in flash, but is written to".to_owned(),
            "remove `section`, or give the section a place in RAM that start-up code fills",
        ),
        Problem::RamItemInFlash => (
            "is in flash, but is marked `ram`".to_owned(),
            "let the script's `.data` take `*(.data.*)`, before any pattern in flash does",
        ),
        Problem::NoinitOverwritten => (
            "is overwritten at each start, but is marked `noinit`".to_owned(),
            "give the script a `NOLOAD` section in RAM that takes `*(.uninit .uninit.*)`",
        ),
    };
    let Misplaced {
        section,
        address,
        items,
        ..
    } = misplaced;
    let mut details: Vec<_> = items.iter().take(MOST_ITEMS).cloned().collect();
    details.extend(
        (items.len() > MOST_ITEMS).then(|| format!("and {} more", items.len() - MOST_ITEMS)),
    );
    Paragraph {
        heading: format!("the section `{section}` at {address:#x} {what}"),
        details,
        fixes: vec![fix.to_owned()],
        allowance: misplaced.allowance(report),
    }
}

fn size(bytes: u64) -> String {
    match bytes >> 20 {
        0 => format!("{} KiB", bytes >> 10),
        mebibytes => format!("{mebibytes} MiB"),
    }
}

/// The path from the current folder, if it lies within.
fn short(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here)
        .unwrap_or(path)
        .display()
        .to_string()
}
