//! What each kind of table adds to firmware that has a hand-written one.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use object::{Object, ObjectSection};

use super::image_size;
use crate::package::{linkage_dependency, peer_dependency};
use crate::source::lines;
use crate::table::Table;
use crate::{measure, repository};

/// Each core, with its target, its runtime crate and its folder of `memory.x`.
const CORES: [[&str; 4]; 3] = [
    ["Cortex-M3", "thumbv7m-none-eabi", "cortex_m_rt", "arm"],
    ["Cortex-M0", "thumbv6m-none-eabi", "cortex_m_rt", "arm"],
    [
        "RISC-V",
        "riscv32imac-unknown-none-elf",
        "riscv_rt",
        "riscv32",
    ],
];

/// The line through the sizes with this many entries gives the fixed cost and that of each entry.
const COUNTS: [u32; 2] = [5, 25];

/// Without this, linkme's entries land in RAM that nothing fills.
const LINKME_SCRIPT: &str = "SECTIONS {
    linkme_TABLE : { KEEP(*(linkme_TABLE)) } > FLASH
    linkm2_TABLE : { KEEP(*(linkm2_TABLE)) } > FLASH
} INSERT AFTER .rodata;";

#[derive(Clone, Copy, Debug)]
enum Way {
    ByHand,
    Set,
    Linkme,
    OrderedSet,
    Map,
    Init,
}

impl Way {
    const ALL: [Self; 6] = [
        Self::ByHand,
        Self::Set,
        Self::Linkme,
        Self::OrderedSet,
        Self::Map,
        Self::Init,
    ];

    fn title(self) -> &'static str {
        match self {
            Self::ByHand => "by hand",
            Self::Set => "`Set`",
            Self::Linkme => "linkme",
            Self::OrderedSet => "`OrderedSet`",
            Self::Map => "`Map<u16, _>`",
            Self::Init => "Init functions",
        }
    }

    /// A program that calls each of `count` functions.
    fn program(self, runtime: &str, count: u32) -> String {
        let set = |ty| format!("#[linkage::set] static TABLE: linkage::{ty};");
        let each = |table| format!("for step in {table} {{ step() }}");
        let (declaration, body) = match self {
            Self::ByHand => (
                format!(
                    "static TABLE: &[fn()] = &[{}];",
                    lines(0..count, |id| format!("step_{id},"))
                ),
                each("black_box(TABLE)"),
            ),
            Self::Set => (set("Set<fn()>"), each("&TABLE")),
            Self::Linkme => (
                "#[linkme::distributed_slice] static TABLE: [fn()];".to_owned(),
                each("TABLE"),
            ),
            Self::OrderedSet => (set("OrderedSet<fn()>"), each("&TABLE")),
            Self::Map => (
                set("Map<u16, fn()>"),
                each("TABLE.get(black_box(3)).into_iter()"),
            ),
            Self::Init => (String::new(), "linkage::run_init();".to_owned()),
        };
        let functions = lines(0..count, |id| {
            let attribute = match self {
                Self::ByHand => String::new(),
                Self::Set => "#[linkage::entry(TABLE)]".to_owned(),
                Self::Linkme => "#[linkme::distributed_slice(TABLE)]".to_owned(),
                Self::OrderedSet => format!("#[linkage::entry(TABLE, order = {})]", id % 3),
                Self::Map => format!("#[linkage::entry(TABLE, key = {id})]"),
                Self::Init => "#[linkage::init(unsafe)]".to_owned(),
            };
            format!("{attribute} fn step_{id}() {{ black_box({id}_u32); }}")
        });
        format!(
            "#![no_std]\n#![no_main]\nuse core::hint::black_box;\n{declaration}\n{functions}\
             #[{runtime}::entry] fn main() -> ! {{ {body} loop {{}} }}\n\
             #[panic_handler] fn halt(_: &core::panic::PanicInfo) -> ! {{ loop {{}} }}\n"
        )
    }

    fn binary(self, count: u32) -> String {
        format!("{self:?}_{count:02}").to_lowercase()
    }
}

pub fn run(only: Option<&str>) -> Result<()> {
    let cores = Vec::from_iter(
        CORES
            .into_iter()
            .filter(|core| only.is_none_or(|name| name == core[0])),
    );
    ensure!(
        !cores.is_empty(),
        "the cores are {:?}",
        CORES.map(|core| core[0])
    );
    let mut table = Table::new([
        "Core",
        "Table",
        "Flash, fixed",
        "Flash per entry",
        "RAM per entry",
    ]);
    for [core, target, runtime, memory] in cores {
        eprintln!("building the tables for the {core}");
        let programs = build(target, runtime, memory)?;
        let line = |way: Way, size: fn(&Path) -> Result<u64>| -> Result<[f64; 2]> {
            let added = |count| {
                Ok::<_, anyhow::Error>(
                    size(&programs.join(way.binary(count)))? as f64
                        - size(&programs.join(Way::ByHand.binary(count)))? as f64,
                )
            };
            let [few, many] = COUNTS;
            let each = (added(many)? - added(few)?) / f64::from(many - few);
            Ok([added(few)? - each * f64::from(few), each])
        };
        for way in &Way::ALL[1..] {
            let ([fixed, each], [_, ram]) = (line(*way, image_size)?, line(*way, ram_size)?);
            let figures = [fixed, each, ram].map(|bytes| format!("{}", bytes.round() as i64));
            table.row(
                [core, way.title()]
                    .map(str::to_owned)
                    .into_iter()
                    .chain(figures),
            );
        }
    }
    println!("{table}");
    Ok(())
}

/// Builds every program, and returns their folder.
fn build(target: &str, runtime: &str, memory: &str) -> Result<PathBuf> {
    let folder = repository().join("target/benchmark/flash/tables");
    fs::create_dir_all(folder.join("src/bin"))?;
    let runtime_dependency = match runtime {
        "riscv_rt" => "riscv-rt = { version = '0.18', features = ['memory', 'single-hart'] }",
        _ => "cortex-m-rt = '0.7.7'",
    };
    let dependencies = [
        linkage_dependency(),
        peer_dependency("linkme"),
        runtime_dependency.to_owned(),
    ];
    let manifest = format!(
        "[workspace]\n[package]\nname = 'firmware'\nversion = '0.1.0'\nedition = '2024'\n\
         [profile.release]\nopt-level = 's'\nlto = 'fat'\ncodegen-units = 1\n[dependencies]\n{}\n",
        dependencies.join("\n")
    );
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::write(folder.join("linkme.x"), LINKME_SCRIPT)?;
    fs::copy(
        repository().join("dev/Cargo.lock"),
        folder.join("Cargo.lock"),
    )?;
    for way in Way::ALL {
        for count in COUNTS {
            fs::write(
                folder.join(format!("src/bin/{}.rs", way.binary(count))),
                way.program(runtime, count),
            )?;
        }
    }
    let memory = repository()
        .join("examples/firmware-sets/memory")
        .join(memory);
    let flags = [
        format!("-L{}", memory.display()),
        "-Clink-args=-Tlink.x -Tlinkme.x".to_owned(),
    ];
    measure::run(
        Command::new("cargo")
            .current_dir(&folder)
            .args(["build", "--release", "--target", target])
            .env("CARGO_TARGET_DIR", folder.join("target"))
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")),
    )?;
    Ok(folder.join("target").join(target).join("release"))
}

fn ram_size(firmware: &Path) -> Result<u64> {
    let bytes = fs::read(firmware)?;
    let file = object::File::parse(&*bytes)?;
    let sections = [".data", ".bss"].map(|name| file.section_by_name(name));
    Ok(sections.iter().flatten().map(ObjectSection::size).sum())
}
