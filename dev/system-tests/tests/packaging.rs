//! A program outside the checkout runs against the crates as they would be published, and as git serves them.

use std::path::Path;
use std::process::Command;

use linkage_testkit::targets::Target;
use linkage_testkit::{Build, Package, Run, Toolchain, git_snapshot, repository};
use tempfile::TempDir;

const CONSUMER: &str = r#"
    #[linkage::set]
    static GREETINGS: linkage::Set<&'static str>;
    linkage::submit!(GREETINGS, "hello");

    #[linkage::linkage(section = "consumer_data", used)]
    static PLACED: u8 = 1;

    #[linkage::init(unsafe)]
    fn start() { println!("init") }

    fn main() { println!("{GREETINGS:?}") }
"#;

/// Its fini function runs only if `linkage-attr-wasi` finds that it is a command.
const WASI_COMMAND: &str = r#"
    #![no_std]
    #![no_main]

    #[link(name = "c")]
    unsafe extern "C" {
        fn write(file: i32, bytes: *const u8, count: usize) -> isize;
    }
    fn print(text: &str) { unsafe { write(1, text.as_ptr(), text.len()) }; }

    #[linkage::fini(unsafe)]
    fn stop() { print("fini\n") }

    #[unsafe(no_mangle)]
    extern "C" fn __main_argc_argv(_: i32, _: *const *const u8) -> i32 { print("main\n"); 0 }

    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo) -> ! { core::arch::wasm32::unreachable() }
"#;

/// Both tests build here, so that syn is compiled once.
fn cargo(folder: &Path) -> Command {
    let mut cargo = Toolchain::Current.command("cargo");
    cargo.current_dir(folder).env(
        "CARGO_TARGET_DIR",
        repository().join("target/fixtures/consumers"),
    );
    cargo
}

#[track_caller]
fn assert_consumer_runs(name: &str, scratch: &Path, manifest: &str) {
    // The other tests ask for LTO with flags; this is how users do.
    let profile = "[profile.release]\nlto = 'fat'";
    let consumer = Package::bin(name, CONSUMER)
        .without_linkage()
        .manifest(manifest)
        .manifest(profile);
    let finished = cargo(&consumer.write_workspace(scratch))
        .args(["run", "--release"])
        .succeed();
    assert_eq!(finished.stdout, "init\n[\"hello\"]\n");
}

/// What a registry shows of the package in `folder`.
#[track_caller]
fn assert_is_presented(folder: &Path) {
    let printed = cargo(folder)
        .args(["metadata", "--no-deps", "--format-version=1"])
        .succeed();
    let metadata: serde_json::Value = serde_json::from_str(&printed.stdout).unwrap();
    let package = &metadata["packages"][0];
    for key in ["description", "license", "rust_version", "readme"] {
        assert!(package[key].is_string(), "{folder:?} has no {key}");
    }
    for key in ["keywords", "categories"] {
        assert!(package[key][0].is_string(), "{folder:?} has no {key}");
    }
    for file in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        assert!(folder.join(file).is_file(), "{folder:?} lacks {file}");
    }
}

#[test]
fn a_program_runs_against_the_packaged_crates() {
    let scratch = TempDir::new().unwrap();
    let scratch = scratch.path();
    // The consumer's build below is the verification.
    cargo(repository())
        .args([
            "package",
            "--workspace",
            "--exclude=linkage-ui-tests",
            "--allow-dirty",
            "--no-verify",
            "--target-dir",
        ])
        .arg(scratch)
        .succeed();

    let version = cargo(repository())
        .args(["pkgid", "--package=linkage-attr"])
        .succeed()
        .stdout;
    let (_, version) = version.trim().rsplit_once('@').unwrap();
    let [library, macros, scripts, wasi] = ["", "-macros", "-scripts", "-wasi"].map(|suffix| {
        let name = format!("linkage-attr{suffix}");
        let archive = format!("package/{name}-{version}.crate");
        Command::new("tar")
            .current_dir(scratch)
            .args(["-xzf", &archive])
            .succeed();
        scratch.join(format!("{name}-{version}"))
    });

    assert!(library.join("include/linkage.h").is_file());
    assert!(wasi.join("liblinkage_start.a").is_file());
    assert!(
        scripts
            .join("src/linkage.vector_table.interrupts.x")
            .is_file()
    );
    for folder in [&library, &macros, &scripts, &wasi] {
        assert_is_presented(folder);
    }

    let manifest = format!(
        "linkage-attr = '{version}'
         [patch.crates-io]
         linkage-attr = {{ path = {library:?} }}
         linkage-attr-macros = {{ path = {macros:?} }}
         linkage-attr-scripts = {{ path = {scripts:?} }}
         linkage-attr-wasi = {{ path = {wasi:?} }}"
    );
    assert_consumer_runs("from-packages", scratch, &manifest);

    // The guide is made of files outside `src`.
    cargo(&scratch.join("from-packages-0.1.0"))
        .args(["doc", "--release", "--package=linkage-attr", "--no-deps"])
        .succeed();

    let command = Package::bin("wasi-from-packages", WASI_COMMAND)
        .without_linkage()
        .manifest(&manifest);
    let command = Target::WasiCommand.configure(Build::new(&command)).build();
    assert_eq!(Target::WasiCommand.run(&command), "main\nfini\n");
}

#[test]
fn a_program_runs_against_a_git_url() {
    let scratch = TempDir::new().unwrap();
    let origin = TempDir::new().unwrap();
    let manifest = format!(
        "linkage-attr = {{ git = '{}' }}",
        git_snapshot(origin.path())
    );
    assert_consumer_runs("from-git", scratch.path(), &manifest);
}
