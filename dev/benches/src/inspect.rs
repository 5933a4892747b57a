//! `linkage dump --json` on a large set, beside `llvm-readelf -r` on the same file.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::table::Table;
use crate::{measure, repository};

const SMALL: u32 = 100_000;
const LARGE: u32 = 10 * SMALL;
const RUNS: usize = 7;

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

#[derive(Clone, Copy)]
struct Cost {
    cpu: Duration,
    elapsed: Duration,
    memory: u64,
}

struct Measured {
    file_size: u64,
    dump: Cost,
    readelf: Cost,
}

pub fn run() -> Result<()> {
    let linkage = measure::release_linkage()?;
    let mut figures = Table::new([
        "Entries",
        "File",
        "Command",
        "CPU time",
        "Elapsed",
        "Peak memory",
    ]);
    let mut row = |entries: u32| -> Result<Measured> {
        let measured = measure_set(&linkage, entries)?;
        for (name, cost) in [
            ("`linkage dump --json`", measured.dump),
            ("`llvm-readelf -r`", measured.readelf),
        ] {
            let [file, memory] = [measured.file_size, cost.memory]
                .map(|bytes| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)));
            let [cpu, elapsed] =
                [cost.cpu, cost.elapsed].map(|time| format!("{} ms", time.as_millis()));
            figures.row([
                entries.to_string(),
                file,
                name.to_owned(),
                cpu,
                elapsed,
                memory,
            ]);
        }
        Ok(measured)
    };
    let (small, large) = (row(SMALL)?, row(LARGE)?);

    let mut goals = Table::new(["Ratio", "Measured", "Goal", "Met"]);
    for (title, ratio, goal) in [
        (
            "CPU time to `llvm-readelf -r`'s",
            small.dump.cpu.div_duration_f64(small.readelf.cpu),
            1.0,
        ),
        (
            "Peak memory to the file's size",
            small.dump.memory as f64 / small.file_size as f64,
            3.0,
        ),
        (
            "CPU time for ten times the entries",
            large.dump.cpu.div_duration_f64(small.dump.cpu),
            12.0,
        ),
    ] {
        let met = if ratio <= goal { "yes" } else { "**no**" };
        goals.row([
            title.to_owned(),
            format!("{ratio:.2}"),
            format!("≤ {goal}"),
            met.to_owned(),
        ]);
    }
    print!("{goals}\n{figures}");
    Ok(())
}

fn measure_set(linkage: &Path, entries: u32) -> Result<Measured> {
    eprintln!("building a set of {entries}");
    let program = build(entries)?;
    let command = |tool: &Path, before: &str, after: &[&str]| {
        let mut command = Command::new(tool);
        command.arg(before).arg(&program).args(after);
        command
    };
    let mut dump = command(linkage, "dump", &["TESTS", "--json"]);
    let json = measure::run(&mut dump)?.stdout;
    let last = measure::run(&mut Command::new(&program))?.stdout;
    ensure!(
        json.matches(r#""run":"suite::"#).count() == entries as usize && json.contains(last.trim()),
        "the dump does not match the program"
    );
    eprintln!("measuring");
    Ok(Measured {
        file_size: fs::metadata(&program)?.len(),
        dump: least_cost(&mut dump)?,
        readelf: least_cost(&mut command("llvm-readelf-19".as_ref(), "-r", &[]))?,
    })
}

fn least_cost(command: &mut Command) -> Result<Cost> {
    let mut least = Cost {
        cpu: Duration::MAX,
        elapsed: Duration::MAX,
        memory: measure::peak_memory(command)?,
    };
    for _ in 0..RUNS {
        let run = measure::run(command.stdout(Stdio::null()))?;
        least.cpu = least.cpu.min(run.cpu);
        least.elapsed = least.elapsed.min(run.elapsed);
    }
    Ok(least)
}

/// rustc would take far too long over a million entries, so they come from assembly, as C's may.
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

/// Each entry has a name and a function of its own, whose symbol is mangled as Rust's are.
fn write_assembly(path: &Path, entries: u32) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    writeln!(
        file,
        ".section .note.GNU-stack,\"\",%progbits\n.section tests,\"awR\"\n.balign 8"
    )?;
    for index in 0..entries {
        let name = format!("case_{index}");
        let function = format!(
            "_ZN5suite{}{name}17h{:016x}E",
            name.len(),
            u64::from(index) * 0x9e37_79b9
        );
        writeln!(
            file,
            ".text\n.type {function},%function\n{function}: ret\n.size {function},.-{function}\n\
             .section .rodata\n.L{index}: .ascii \"{name}\"\n\
             .section tests,\"awR\"\n.quad .L{index}, {}, {function}\n.long {index}, {}",
            name.len(),
            index % 2
        )?;
    }
    Ok(file.flush()?)
}
