//! The subcommands that read a set, on a small and on large ones, beside `llvm-readelf -r` on the same file.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::table::Table;
use crate::{library, measure, repository};

const SIZES: [u32; 3] = [10, 10_000, 100_000];
const RUNS: usize = 5;

/// Each takes the file after its first word.
const COMMANDS: [&str; 6] = [
    "dump TESTS",
    "dump TESTS --json",
    "dump TESTS --json --origins",
    "list",
    "layout TESTS",
    "check",
];

const PROGRAM: &str = r#"
#[derive(linkage::Describe)]
#[repr(C)]
struct Test { name: &'static str, run: fn(), line: u32, ignored: bool }

#[linkage::set(unsafe, section = "tests")]
static TESTS: linkage::Set<Test>;

fn main() {
    println!("{}", TESTS.iter().map(|test| test.name).next_back().unwrap());
}
"#;

struct Cost {
    cpu: Duration,
    memory: u64,
}

pub fn run() -> Result<()> {
    let (linkage, library) = (measure::release_linkage()?, library::build()?);
    let mut table = Table::new([
        "Entries",
        "File",
        "Command",
        "CPU time",
        "Ratio",
        "Peak memory",
    ]);
    for entries in SIZES {
        eprintln!("building a set of {entries}");
        let program = build(entries)?;
        let command = |tool: &Path, line: &str| {
            let (mut command, mut words) = (Command::new(tool), line.split(' '));
            command.args(words.next()).arg(&program).args(words);
            command
        };
        let json = measure::run(&mut command(&linkage, "dump TESTS --json --origins"))?.stdout;
        let last = measure::run(&mut Command::new(&program))?.stdout;
        let is_complete = |member: &str| {
            json.matches(&format!(r#""{member}":"suite::"#)).count() == entries as usize
        };
        ensure!(
            is_complete("run") && is_complete("path") && json.contains(last.trim()),
            "the dump does not match the program"
        );

        eprintln!("measuring");
        let readelf = least_cost(&mut command("llvm-readelf-19".as_ref(), "-r"))?;
        let file_size = fs::metadata(&program)?.len();
        let mut row = |name: String, cost: &Cost| {
            let [file, memory] = [file_size, cost.memory]
                .map(|bytes| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)));
            let time = format!("{:.1} ms", cost.cpu.as_secs_f64() * 1e3);
            table.row([
                entries.to_string(),
                file,
                name,
                time,
                format!("{:.2}", cost.cpu.div_duration_f64(readelf.cpu)),
                memory,
            ]);
        };
        row("`llvm-readelf -r`".to_owned(), &readelf);
        for line in COMMANDS {
            row(
                format!("`linkage {line}`"),
                &least_cost(&mut command(&linkage, line))?,
            );
        }
        for line in COMMANDS.iter().filter(|line| !line.contains("--json")) {
            row(
                format!("The library, as `{line}`"),
                &least_cost(&mut command(&library, line))?,
            );
        }
    }
    print!("{table}");
    Ok(())
}

fn least_cost(command: &mut Command) -> Result<Cost> {
    let mut least = Cost {
        cpu: Duration::MAX,
        memory: measure::peak_memory(command)?,
    };
    for _ in 0..RUNS {
        least.cpu = least
            .cpu
            .min(measure::run(command.stdout(Stdio::null()))?.cpu);
    }
    Ok(least)
}

/// rustc would take far too long over so many entries, so they come from assembly, as C's may.
fn build(entries: u32) -> Result<PathBuf> {
    let scratch = repository().join("target/benchmark/inspect");
    let name = format!("suite_{entries}");
    let folder = scratch.join(&name);
    fs::create_dir_all(folder.join("src"))?;
    let manifest = format!(
        "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\nlinkage-attr.path = '{}'\n",
        repository().display()
    );
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::write(folder.join("src/main.rs"), PROGRAM)?;
    write_assembly(&folder.join("entries.s"), entries)?;
    measure::run(
        Command::new("cc")
            .current_dir(&folder)
            .args(["-c", "entries.s"]),
    )?;
    fs::remove_file(folder.join("entries.s"))?;
    let mut cargo = Command::new("cargo");
    cargo
        .current_dir(&folder)
        .env("CARGO_TARGET_DIR", scratch.join("target"));
    measure::run(cargo.args(["rustc", "--release", "--", "-Clink-arg=entries.o"]))?;
    Ok(scratch.join("target/release").join(name))
}

/// Each entry has a name, a function and a static of its own, whose symbols are mangled as Rust's are.
fn write_assembly(path: &Path, entries: u32) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    writeln!(
        file,
        ".section .note.GNU-stack,\"\",%progbits\n.section tests,\"awR\"\n.balign 8"
    )?;
    for index in 0..entries {
        let name = format!("case_{index}");
        let [function, entry] = [name.clone(), name.to_uppercase()].map(|name| {
            format!(
                "_ZN5suite{}{name}17h{:016x}E",
                name.len(),
                u64::from(index) * 0x9e37_79b9
            )
        });
        writeln!(
            file,
            ".text\n.type {function},%function\n{function}: ret\n.size {function},.-{function}\n\
             .section .rodata\n.L{index}: .ascii \"{name}\"\n\
             .section tests,\"awR\"\n.type {entry},%object\n.size {entry},32\n\
             {entry}: .quad .L{index}, {}, {function}\n.long {index}, {}",
            name.len(),
            index % 2
        )?;
    }
    Ok(file.flush()?)
}
