//! Cargo projects on disk, and the crates that they are made of.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use linkage_testkit::{Finished, Package, Run};
use serde_json::Value;

pub const FRAMEWORK: &str = r#"
    #[linkage::set] pub static PLUGINS: linkage::Set<u32>;
    #[linkage::set] pub static COMMANDS: linkage::Map<&'static str, u8>;
    #[linkage::linkage(weak)] pub fn greeting() -> &'static str { "default" }
    pub fn report() { println!("{} {} {}", PLUGINS.len(), COMMANDS.len(), greeting()) }
"#;

pub const FULL_PLUGIN: &str = r#"
    mod first { linkage::submit!(framework::PLUGINS, 1); }
    mod second { linkage::submit!(framework::PLUGINS, 2); }
    linkage::submit!(framework::COMMANDS, 3, key = "build");
    #[linkage::init(unsafe)] fn start() {}
    #[linkage::fini(unsafe)] fn stop() {}
    #[linkage::overrides(framework::greeting)] fn hello() -> &'static str { "hello" }
"#;

pub const MAIN: &str = "fn main() { framework::report() }";

pub fn framework() -> Package {
    Package::lib("framework", FRAMEWORK)
}

pub fn full_plugin() -> Package {
    Package::lib("my-plugin", FULL_PLUGIN).dependency(&framework())
}

/// A crate with one entry.
pub fn plugin(name: &str) -> Package {
    Package::lib(name, "linkage::submit!(framework::PLUGINS, 7);").dependency(&framework())
}

pub fn app(name: &str, imports: &str) -> Package {
    Package::bin(name, &format!("{imports} {MAIN}")).dependency(&framework())
}

pub fn linkage() -> Command {
    Command::new(env!("CARGO_BIN_EXE_linkage"))
}

/// A project on disk. All share a target folder, so no two may have a product of one name.
pub struct Project(pub PathBuf);

impl Project {
    pub fn new(name: &str, root: &Package) -> Self {
        let parent = Self::shared().join(name);
        if parent.exists() {
            fs::remove_dir_all(&parent).unwrap();
        }
        Self(root.write_workspace(&parent))
    }

    pub fn shared() -> PathBuf {
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("check")
    }

    pub fn linkage(&self, arguments: &[&str]) -> Finished {
        let mut command = linkage();
        command.current_dir(&self.0).args(arguments);
        command.env("CARGO_TARGET_DIR", Self::shared().join("target"));
        command.env("CARGO_ENCODED_RUSTFLAGS", "").finish()
    }

    pub fn check(&self, arguments: &[&str]) -> Finished {
        self.linkage(&[&["check"], arguments].concat())
    }

    #[track_caller]
    pub fn reports(&self, cargo_arguments: &[&str], status: i32) -> Vec<Value> {
        let finished = self.check(&[&["--json", "--"], cargo_arguments].concat());
        assert_eq!(finished.status.code(), Some(status), "{finished}");
        serde_json::from_str(&finished.stdout).unwrap()
    }

    /// Does what each finding says.
    pub fn follow(&self, report: &Value) {
        for import in list(&report["missing"]).flat_map(|missing| list(&missing["add"])) {
            let file = text(&import["file"]);
            fs::write(
                file,
                fs::read_to_string(file).unwrap() + text(&import["line"]),
            )
            .unwrap();
        }
    }
}

pub fn list(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().unwrap().iter()
}

pub fn text(string: &Value) -> &str {
    string.as_str().unwrap()
}

/// Each finding as `product: crate <- importer: line`, sorted.
pub fn advice(reports: &[Value]) -> Vec<String> {
    let mut lines = Vec::new();
    for report in reports {
        let stem = Path::new(text(&report["file"])).file_stem().unwrap();
        let product = stem
            .to_str()
            .unwrap()
            .trim_start_matches("lib")
            .split('-')
            .next()
            .unwrap();
        for missing in list(&report["missing"]) {
            let add = list(&missing["add"])
                .map(|add| format!("{}: {}", text(&add["crate"]), text(&add["line"])));
            let name = text(&missing["crates"][0]["name"]);
            lines.push(format!(
                "{product}: {name} <- {}",
                Vec::from_iter(add).join(" ")
            ));
        }
    }
    lines.sort();
    lines
}

pub fn run(report: &Value) -> String {
    Command::new(text(&report["file"])).succeed().stdout
}
