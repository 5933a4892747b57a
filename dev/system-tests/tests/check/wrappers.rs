//! A compiler cache keeps working under `linkage check`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use linkage_testkit::{Package, Run, linkage_tool, tools_folder};
use serde_json::Value;
use tempfile::TempDir;

/// An sccache with a server and a store of its own.
struct Cache(TempDir);

impl Cache {
    fn program() -> PathBuf {
        tools_folder("sccache").join("bin/sccache")
    }

    fn command(&self, program: impl Into<PathBuf>) -> Command {
        let mut command = Command::new(program.into());
        command
            .env("SCCACHE_DIR", self.0.path().join("store"))
            .env("SCCACHE_SERVER_UDS", self.0.path().join("socket"));
        command
    }

    fn count(&self, outcome: &str) -> u64 {
        let printed = self
            .command(Self::program())
            .args(["--show-stats", "--stats-format=json"])
            .succeed()
            .stdout;
        serde_json::from_str::<Value>(&printed).unwrap()["stats"][outcome]["counts"]["Rust"]
            .as_u64()
            .unwrap_or(0)
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        self.command(Self::program()).arg("--stop-server").finish();
    }
}

#[test]
fn sccache_runs_however_it_is_configured() {
    let cache = Cache(TempDir::new().unwrap());
    cache
        .command(Cache::program())
        .arg("--start-server")
        .succeed();
    let library = Package::lib("cached", "pub fn one() -> u8 { 1 }").without_linkage();
    let app = Package::bin("app", "fn main() { cached::one(); }")
        .without_linkage()
        .dependency(&library);
    let folder = app.write_workspace(cache.0.path());
    let check = |configure: &dyn Fn(&mut Command) -> &mut Command| {
        let target = folder.join("target");
        if target.exists() {
            fs::remove_dir_all(&target).unwrap();
        }
        let mut linkage = cache.command(linkage_tool());
        linkage
            .current_dir(&folder)
            .env("CARGO_TARGET_DIR", target)
            .env("CARGO_INCREMENTAL", "0")
            .env_remove("RUSTC_WRAPPER");
        configure(linkage.args(["check", "--"])).succeed();
        (cache.count("cache_misses"), cache.count("cache_hits"))
    };

    let setting = format!("build.rustc-wrapper = '{}'", Cache::program().display());
    assert_eq!(
        check(&|it| it.env("RUSTC_WRAPPER", Cache::program())),
        (1, 0)
    );
    assert_eq!(check(&|it| it.args(["--config", &setting])), (1, 1));
    fs::create_dir(folder.join(".cargo")).unwrap();
    fs::write(folder.join(".cargo/config.toml"), &setting).unwrap();
    assert_eq!(check(&|it| it), (1, 2));
    // As for cargo, an empty variable turns the setting off.
    assert_eq!(check(&|it| it.env("RUSTC_WRAPPER", "")), (1, 2));
}
