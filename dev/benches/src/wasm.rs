//! What a registry costs in a WebAssembly module, beside inventory.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::contender::{Contender, Spelling};
use crate::measure;
use crate::package::{Package, WASM_LIBRARY};
use crate::source::{ITEMS_PER_MODULE, Source};
use crate::table::Table;

const EMPTY_EXPORT: &str = "#[unsafe(no_mangle)] extern \"C\" fn empty() {}\n";

/// With this, the host runs the constructors once, and wasm-ld does not before each export.
const HOST_RUNS_CONSTRUCTORS: &str = "-Clink-arg=--export=__wasm_call_ctors";

/// Takes a module's path and the sum of its ids, and prints the nanoseconds that a call of `empty` takes.
const TIME_A_CALL: &str = "
    const [file, expected] = process.argv.slice(1);
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(require('fs').readFileSync(file)));
    exports.__wasm_call_ctors?.();
    if (exports.sum && exports.sum() != expected) throw new Error('the registry lost entries');
    let fastest = Infinity;
    for (let batch = 0; batch < 100; batch++) {
        const start = process.hrtime.bigint();
        for (let call = 0; call < 1000; call++) exports.empty();
        fastest = Math.min(fastest, Number(process.hrtime.bigint() - start) / 1000);
    }
    console.log(fastest);";

const MANY: u32 = 1_000;

pub fn run() -> Result<()> {
    let nothing = Source::spread(0, |_| String::new()).with(EMPTY_EXPORT);
    let nothing = Package::write("wasm_nothing", WASM_LIBRARY, nothing)?.wasm("")?;
    let (least, idle) = (fs::metadata(&nothing)?.len(), time_a_call(nothing)?);

    let mut table = Table::new([
        "Registry",
        "Bytes, fixed",
        "Bytes per entry",
        "An empty export",
        "The same, after `__wasm_call_ctors`",
    ]);
    table.row(["None", "", "", &idle, ""]);
    for contender in [
        Contender::Set(Spelling::Entry),
        Contender::Collect(1),
        Contender::Inventory(1),
    ] {
        eprintln!("building {contender}");
        let package = |entries| {
            let exports = format!(
                "{EMPTY_EXPORT}#[unsafe(no_mangle)] extern \"C\" fn sum() -> u32 {{ walk() as u32 }}\n"
            );
            let source = contender.registry(entries, ITEMS_PER_MODULE).with(&exports);
            Package::write(
                &format!("wasm_{contender:?}_{entries}"),
                &format!("{}\n{WASM_LIBRARY}", contender.dependency()),
                source,
            )
        };
        let (one, many) = (package(1)?.wasm("")?, package(MANY)?);
        let (one, module) = (fs::metadata(one)?.len(), many.wasm("")?);
        let each = (fs::metadata(&module)?.len() - one) / u64::from(MANY - 1);
        table.row([
            contender.to_string(),
            (one - each - least).to_string(),
            each.to_string(),
            time_a_call(module)?,
            time_a_call(many.wasm(HOST_RUNS_CONSTRUCTORS)?)?,
        ]);
    }
    print!("{table}");
    Ok(())
}

fn time_a_call(module: PathBuf) -> Result<String> {
    let sum = (1..=MANY).sum::<u32>().to_string();
    let printed = measure::run(
        Command::new("node")
            .args(["--eval", TIME_A_CALL])
            .arg(module)
            .arg(sum),
    )?
    .stdout;
    Ok(format!("{:.0} ns", printed.trim().parse::<f64>()?))
}
