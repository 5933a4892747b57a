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
    /// What writes one more entry, if it is a registry.
    pub registry: Option<Contender>,
}

impl Program {
    fn new(label: &str, dependency: String, source: Source) -> Self {
        Self {
            label: label.to_owned(),
            dependency,
            source,
            registry: None,
        }
    }
}

/// One registry with `count` entries, of which a module has `per_module`.
pub fn entries(contender: Contender, count: u32, per_module: u32) -> Program {
    Program {
        label: contender.to_string(),
        dependency: contender.dependency(),
        source: contender.plain_program(count, per_module),
        registry: Some(contender),
    }
}

/// `count` empty sets, with linkage and then with linkme.
pub fn sets(count: u32) -> [Program; 2] {
    [
        Program::new(
            "`#[set]`",
            linkage_dependency(),
            declarations(count, "linkage::set", "linkage::Set<Command>"),
        ),
        Program::new(
            "linkme",
            peer_dependency("linkme"),
            declarations(count, "linkme::distributed_slice", "[Command]"),
        ),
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
        Program::new(
            "`#[init]`",
            linkage_dependency(),
            functions(count, "linkage::init(unsafe)"),
        ),
        Program::new(
            "ctor",
            peer_dependency("ctor"),
            functions(count, "ctor::ctor(unsafe)"),
        ),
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

/// `count` statics that are placed and kept, with linkage and then with rustc's own attributes.
pub fn placed_statics(count: u32) -> [Program; 2] {
    let program = |attributes: &str| {
        let item =
            |id| format!("{attributes} static ITEM_{id}: (&str, u64) = (\"item{id}\", {id});");
        Source::spread(count, |ids| lines(ids, item)).with(&format!(
            "unsafe extern \"C\" {{ static __start_items: u8; static __stop_items: u8; }}\n\
             fn main() {{ assert_eq!((&raw const __stop_items).addr() - (&raw const __start_items).addr(), 24 * {count}) }}\n"
        ))
    };
    [
        Program::new(
            "`#[linkage]`",
            linkage_dependency(),
            program("#[linkage::linkage(section = \"items\", used)]"),
        ),
        Program::new(
            "rustc's attributes",
            String::new(),
            program("#[used] #[unsafe(link_section = \"items\")]"),
        ),
    ]
}

/// `count` structs that derive `Describe`, and then `Serialize`.
pub fn derives(count: u32) -> [Program; 2] {
    let program = |derived: &str| {
        let item = |id| {
            format!(
                "#[derive({derived})] pub struct Type{id} {{ pub name: &'static str, pub id: u64, pub weight: Option<u16>, pub on: bool }}"
            )
        };
        let source = Source::spread(count, |ids| {
            "#![allow(dead_code)]\n".to_owned() + &lines(ids, item)
        });
        source.with(&format!(
            "fn main() {{ fn check<T: {derived}>() {{}} check::<module_0::Type0>() }}\n"
        ))
    };
    let serde = "serde = { version = '*', features = ['derive'] }".to_owned();
    [
        Program::new(
            "`Describe`",
            linkage_dependency(),
            program("linkage::Describe"),
        ),
        Program::new("`Serialize`", serde, program("serde::Serialize")),
    ]
}

/// `count` functions that another crate may replace, and then the same declared by hand in an `extern` block.
pub fn hooks(count: u32) -> [Program; 2] {
    let program = |item: &dyn Fn(u32) -> String| {
        Source::spread(count, |ids| {
            "#![allow(dead_code)]\n".to_owned() + &lines(ids, item)
        })
        .with("fn main() { assert_eq!(module_0::hook_1(2), 3) }\n")
    };
    let ours = |id| {
        format!(
            "#[linkage::linkage(weak)] pub fn hook_{id}(_: u32) -> u32 {{ 0 }}\n\
             #[linkage::overrides(hook_{id})] fn own_{id}(input: u32) -> u32 {{ input + {id} }}"
        )
    };
    let by_hand = |id| {
        format!(
            "pub fn hook_{id}(input: u32) -> u32 {{ unsafe extern \"Rust\" {{ safe fn own_{id}(_: u32) -> u32; }} own_{id}(input) }}\n\
             #[unsafe(no_mangle)] fn own_{id}(input: u32) -> u32 {{ input + {id} }}"
        )
    };
    [
        Program::new(
            "`weak`, `#[overrides]`",
            linkage_dependency(),
            program(&ours),
        ),
        Program::new(
            "unchecked `extern`, no default",
            String::new(),
            program(&by_hand),
        ),
    ]
}
