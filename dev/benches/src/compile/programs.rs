//! The programs whose builds are timed. Each asserts, when run, that its items took effect.

use crate::contender::Contender;
use crate::package::{linkage_dependency, peer_dependency};
use crate::source::{Source, lines};

pub struct Program {
    /// What the tables call the way that it is written.
    pub label: String,
    /// Its line under `[dependencies]`.
    pub dependency: String,
    pub source: Source,
}

/// One registry with `count` entries.
pub fn entries(contender: Contender, count: u32) -> Program {
    Program {
        label: contender.to_string(),
        dependency: contender.dependency(),
        source: contender.plain_program(count),
    }
}

/// `count` empty sets, with linkage and then with linkme.
pub fn sets(count: u32) -> [Program; 2] {
    [
        Program {
            label: "`#[set]`".to_owned(),
            dependency: linkage_dependency(),
            source: declarations(count, "linkage::set", "linkage::Set<Command>"),
        },
        Program {
            label: "linkme".to_owned(),
            dependency: peer_dependency("linkme"),
            source: declarations(count, "linkme::distributed_slice", "[Command]"),
        },
    ]
}

/// Every set is read once, because rustc would generate less code for one that nothing uses.
fn declarations(count: u32, attribute: &str, ty: &str) -> Source {
    let source = Source::spread(count, |ids| {
        let sets = lines(ids.clone(), |id| {
            format!("#[{attribute}] pub static SET_{id}: {ty};")
        });
        let checks = lines(ids, |id| format!("assert!(SET_{id}.is_empty());"));
        format!("use crate::Command;\n{sets}pub fn check() {{\n{checks}}}\n")
    });
    let calls: String = (source.modules.iter())
        .map(|(module, _)| format!("{module}::check();\n"))
        .collect();
    source.with(&format!(
        "pub struct Command {{ pub name: &'static str, pub id: u64 }}\n\
         fn main() {{\n{calls}}}\n"
    ))
}

/// `count` functions that run before `main`, with linkage and then with ctor.
pub fn init_functions(count: u32) -> [Program; 2] {
    [
        Program {
            label: "`#[init]`".to_owned(),
            dependency: linkage_dependency(),
            source: functions(count, "linkage::init(unsafe)"),
        },
        Program {
            label: "ctor".to_owned(),
            dependency: peer_dependency("ctor"),
            source: functions(count, "ctor::ctor(unsafe)"),
        },
    ]
}

fn functions(count: u32, attribute: &str) -> Source {
    let function = |id| format!("#[{attribute}] fn start_{id}() {{ crate::count_run() }}");
    Source::spread(count, |ids| lines(ids, function)).with(&format!(
        "use std::sync::atomic::{{AtomicU32, Ordering::Relaxed}};\n\
         static RUNS: AtomicU32 = AtomicU32::new(0);\n\
         fn count_run() {{ RUNS.fetch_add(1, Relaxed); }}\n\
         fn main() {{ assert_eq!(RUNS.load(Relaxed), {count}) }}\n"
    ))
}
