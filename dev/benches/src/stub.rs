//! `linkage stub` on libLLVM, beside llvm-ifs.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::measure;
use crate::table::Table;

const LLVM_IFS: &str = "llvm-ifs-19";
const LIBRARY: &str = "/usr/lib/x86_64-linux-gnu/libLLVM.so.19.1";
const RUNS: usize = 15;

struct Cost {
    cpu: Duration,
    memory: u64,
}

pub fn run() -> Result<()> {
    let (linkage, caller) = (measure::release_linkage()?, crate::library::build()?);
    let folder = tempfile::tempdir()?;
    let stub = |tool: &Path| {
        let mut command = Command::new(tool);
        command.arg("stub");
        command
    };
    let ours = || stub(&linkage);
    let theirs = || Command::new(LLVM_IFS);

    // Each tool reads its own text, so ours also carries versions and alignments.
    let library = Path::new(LIBRARY);
    let [our_text, their_text] = ["ours.ifs", "theirs.ifs"].map(|name| folder.path().join(name));
    measure::run(&mut convert(ours(), library, "ifs", &our_text))?;
    measure::run(&mut convert(theirs(), library, "ifs", &their_text))?;
    let compatible = measure::run(ours().args([LIBRARY, "--llvm-compatible", "--output-ifs=-"]))?;
    ensure!(
        compatible.stdout == fs::read_to_string(&their_text)?,
        "the two tools disagree about {LIBRARY}"
    );
    println!("{} symbols\n", compatible.stdout.matches("{ Name:").count());

    let mut table = Table::new([
        "Conversion",
        "CPU time",
        "llvm-ifs",
        "Ratio",
        "Through the library",
        "Peak memory",
        "llvm-ifs",
        "Ratio",
    ]);
    let output = folder.path().join("output");
    for (from, our_input, their_input) in
        [("ELF", library, library), ("IFS", &our_text, &their_text)]
    {
        for format in ["ifs", "elf"] {
            let conversion = format!("{from} to {}", format.to_uppercase());
            eprintln!("measuring {conversion}");
            let [called, ours, theirs] = least_costs([
                convert(stub(&caller), our_input, format, &output),
                convert(ours(), our_input, format, &output),
                convert(theirs(), their_input, format, &output),
            ])?;
            let time = ours.cpu.div_duration_f64(theirs.cpu);
            let memory = ours.memory as f64 / theirs.memory as f64;
            table.row([
                conversion,
                format!("{} ms", ours.cpu.as_millis()),
                format!("{} ms", theirs.cpu.as_millis()),
                format!("{time:.2}"),
                format!("{:.2}", called.cpu.div_duration_f64(theirs.cpu)),
                format!("{} MiB", ours.memory >> 20),
                format!("{} MiB", theirs.memory >> 20),
                format!("{memory:.2}"),
            ]);
        }
    }
    print!("{table}");
    Ok(())
}

fn convert(mut tool: Command, input: &Path, format: &str, output: &Path) -> Command {
    tool.arg(input);
    tool.arg(format!("--output-{format}={}", output.display()));
    tool
}

/// The commands take turns, so that a change in the machine's load falls on all.
fn least_costs(mut commands: [Command; 3]) -> Result<[Cost; 3]> {
    let unmeasured = |command| -> Result<Cost> {
        Ok(Cost {
            cpu: Duration::MAX,
            memory: measure::peak_memory(command)?,
        })
    };
    let mut costs = [
        unmeasured(&commands[0])?,
        unmeasured(&commands[1])?,
        unmeasured(&commands[2])?,
    ];
    for _ in 0..RUNS {
        for (command, cost) in commands.iter_mut().zip(&mut costs) {
            cost.cpu = cost.cpu.min(measure::run(command)?.cpu);
        }
    }
    Ok(costs)
}
